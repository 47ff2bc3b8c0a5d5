"""The quizzes that come with PencilML, and a sample roster."""

from pathlib import Path

EXAMPLES = Path(__file__).parent


def example_paths() -> dict[str, Path]:
    """The quiz files, by name."""
    return {path.stem: path for path in sorted(EXAMPLES.glob("*.toml"))}


def files_beside(example: str) -> list[Path]:
    """What an example needs besides its quiz file, in the folder of its name."""
    return sorted((EXAMPLES / example).glob("*.*"))


def mock_paths() -> dict[str, Path]:
    """The examples that stand alone, and so serve as mock exams anywhere."""
    return {name: path for name, path in example_paths().items() if not files_beside(name)}
