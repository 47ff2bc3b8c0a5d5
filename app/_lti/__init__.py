"""LTI 1.3: the class server as a tool inside Moodle, Canvas and other learning platforms.

`web.add_lti` gives a site its routes, and `errands.running` sends grades and reads rosters.
The messages are those of 1EdTech's LTI Core 1.3, Security Framework 1.0, Deep Linking 2.0, Names
and Role Provisioning Services 2.0, and Assignment and Grade Services 2.0.
"""
