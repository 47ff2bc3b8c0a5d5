"""The quizzes that come with PencilML, and a sample roster."""

from pathlib import Path

EXAMPLES = Path(__file__).parent


def example_paths() -> dict[str, Path]:
    """The quiz files, by name."""
    return {path.stem: path for path in sorted(EXAMPLES.glob("*.toml"))}
