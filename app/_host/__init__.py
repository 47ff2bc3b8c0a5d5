"""The class server: built quizzes, served to their students and staff.

`host.open_host` opens a course, and `web.site.create_site` puts pages over it. Another way to sign
in ends in `web.sessions.sign_in`. It can use `Host.admit` for a newcomer, and `Host.listeners` to
hear of released grades. `accounts` alone gives links, and needs no server.
"""
