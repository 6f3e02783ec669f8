"""Files that ship with linlab: inside the package in a wheel, at the top of a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).parent.parent
SHIPPED = PACKAGE / "shipped" if (PACKAGE / "shipped").is_dir() else PACKAGE.parent.parent

WORKFLOW = SHIPPED / "workflow" / "Snakefile"
PROFILES = SHIPPED / "profiles"
TEMPLATES = SHIPPED / "reports" / "templates"
