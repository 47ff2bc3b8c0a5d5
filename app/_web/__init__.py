"""The browser front end: pages and forms over the practice core, which does all the tutoring.

Every change is a POST that redirects, and every page is built from the history alone. So a reload,
the back button and a restart need no care. `static/app.js` adds comforts to forms that work
without it.
"""

from pencilml._web.site import create_site

__all__ = ["create_site"]
