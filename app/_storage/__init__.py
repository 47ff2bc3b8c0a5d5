"""All of the SQL: the quiz store, the practice history, the class server's, and their migrations.

It takes and gives plain data, and knows nothing of families, marking or files of responses.
"""
