"""The browser front end: pages and forms over the practice core, which does all the tutoring.

Every change is a POST that redirects, and every page is built from the history alone. So a reload,
the back button and a restart need no care. `static/app.js` adds comforts to forms that work
without it. The answer boxes are those of `render.form`. Every address comes from `url_for`, so the
site can stand under any prefix, and the scripts ask for things through `static/server.js` alone.
"""

from pencilml._web.site import create_site

__all__ = ["create_site"]
