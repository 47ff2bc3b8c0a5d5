"""A course: several built quizzes, their weights, and the totals that they come to."""

from pencilml._course.course_file import Course, Group, read_course

__all__ = ["Course", "Group", "read_course"]
