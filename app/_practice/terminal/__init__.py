"""The terminal front end. It only shows what the tutor returns, and passes on what is typed."""
