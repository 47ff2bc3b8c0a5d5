"""The practice pages as a static site, whose tutor runs in the student's browser.

| Where it runs | Module | Job |
|---|---|---|
| Here | `runtime`, `libraries`, `course` | Gather Pyodide, what the tutor imports, and the course |
| Here | `writing` | Put them in a folder |
| The page | `shell/shell.js` | Shows each page in a frame, and passes on its links and forms |
| A worker | `shell/tutor.js`, `inside` | Run `_web`'s Flask application on the browser's history |
| A second worker | `shell/preparer.js` | Loads everything once, for later visits to start from |
| A service worker | `shell/offline.js` | Keeps the site's files |
"""
