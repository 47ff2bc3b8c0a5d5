"""From scanned files to pages and readings. It needs the extra `pencilml[scan]`.

Nothing here uses a key: a reading is what the ink shows, whatever the right answer is.
"""
