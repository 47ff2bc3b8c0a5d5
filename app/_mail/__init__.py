"""E-mail to students: their link, their sheet or their feedback."""
