"""What every set of web pages shares: guards, the server, and one look."""
