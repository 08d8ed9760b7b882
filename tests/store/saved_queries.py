"""`python -m tests.store.saved_queries` brings the saved queries and their favourites up to date.

A query that is pasted into Browser cannot include another file. So what they share is written once,
in cypher/browser/parts/NAME.cypher, and copied between the lines `// <NAME>` and `// </NAME>`.
"""

import re
import textwrap
import zipfile

from rhg_graph.core.folders import CYPHER_FOLDER

FAVOURITES = CYPHER_FOLDER / "browser" / "favourites.zip"
_PART = re.compile(r"^( *)// <(\w+)>\n.*?// </\2>\n", re.MULTILINE | re.DOTALL)


def with_parts(text):
    def copy(found):
        indent, name = found.groups()
        part = (CYPHER_FOLDER / f"browser/parts/{name}.cypher").read_text("utf-8")
        return textwrap.indent(f"// <{name}>\n{with_parts(part)}// </{name}>\n", indent)

    return _PART.sub(copy, text)


if __name__ == "__main__":
    with zipfile.ZipFile(FAVOURITES, "w") as archive:
        archive.writestr(zipfile.ZipInfo("explore/"), "")
        for path in sorted(CYPHER_FOLDER.glob("explore/*.cypher")):
            text = with_parts(path.read_text("utf-8"))
            path.write_text(text, "utf-8")
            archive.writestr(zipfile.ZipInfo(f"explore/{path.name}"), text)
