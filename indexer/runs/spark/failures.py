"""One line from a Spark failure, which comes as Python tracebacks inside Java ones."""

import re

INSTALL_JAVA = "Java 17 or 21 (on the PATH, or named by JAVA_HOME)"

_OURS = re.compile(r"^genrefacet\.[\w.]+Error: (.+)$", re.MULTILINE)
_MISSING_MODULE = re.compile(r"^ModuleNotFoundError: No module named '([\w.]+)'", re.MULTILINE)
_NO_PYTHON = re.compile(r'Cannot run program "([^"]+)"')
_RAISED = re.compile(
    r"^(?:Caused by: |: |Exception in thread \S+ )?(?:\w+\.)*(\w+(?:Error|Exception): .+)$",
    re.MULTILINE,
)
_BROKEN_LINK = ("Py4JError", "Py4JNetworkError")
_LONGEST_CAUSE = 300
_SHIP = "Install genrefacet there, and set PYSPARK_PYTHON to that Python."


def explain(error: Exception, log: str = "") -> tuple[str, bool]:
    """The line, and whether it says all that the log would."""
    text = _text_of(error)
    if ours := _OURS.search(text):
        return ours[1], True
    if module := _MISSING_MODULE.search(text):
        return f"The executors' Python has no module '{module[1]}'. {_SHIP}", True
    if program := _NO_PYTHON.search(text):
        return f"The executors cannot run {program[1]}. {_SHIP}", True
    if "JAVA_GATEWAY_EXITED" in text:
        if "UnsupportedClassVersionError" in log:
            return f"This Java is too old for Spark. Install {INSTALL_JAVA}.", True
        return f"Spark did not start: {_cause(log)}. Check Java and Spark's settings.", False
    if isinstance(error, ConnectionError) or type(error).__name__ in _BROKEN_LINK:
        return "Spark's driver ended unexpectedly. Check its memory, and run again.", False
    if "All masters are unresponsive" in text:
        return "Spark's master does not answer. Check --spark, and that it is running.", False
    return f"Spark failed: {_cause(text)}. Mend that and run the command again.", False


def _text_of(error: Exception) -> str:
    try:
        return str(error)
    except Exception:  # a Java error's text is fetched from the JVM, which may have gone
        return getattr(error, "errmsg", "")


def _cause(text: str) -> str:
    """The innermost exception, or else the first line."""
    raised = _RAISED.findall(text)
    told = [one for one in raised if not one.endswith("(most recent call last):")]
    cause = told[-1] if told else text.strip().partition("\n")[0]
    return cause[:_LONGEST_CAUSE].rstrip(". ") or "no cause was given"
