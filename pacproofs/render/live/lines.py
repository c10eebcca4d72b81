"""The line of a spec file that a message is about. Messages name tables and keys, since TOML readers keep no lines."""

import re

HEADING = re.compile(r"\s*\[\[\s*(?:\w+\.)?(\w+)\s*\]\]")
TABLE = re.compile(r"(claim|step|class|definition) (?:'([^']*)'|number (\d+)): ")


def line_of(text: str, message: str) -> int | None:
    """
    >>> line_of('[[claim]]\\nid = "a"\\nshow = "2x"', "claim 'a': show \\"2x\\": write 2*x")
    3
    """
    lines = text.split("\n")
    if message.startswith("this is not valid TOML"):
        found = re.search(r"line (\d+)", message)
        return min(int(found[1]), len(lines)) if found else len(text.rstrip().split("\n"))
    span = range(len(lines))
    while found := TABLE.match(message):
        tables = _tables(lines, span, found[1])
        if found[3]:
            tables = tables[int(found[3]) - 1 :][:1]
        else:
            tables = [
                table for table in tables if _find(lines, table, rf"""\s*id\s*=\s*["']{re.escape(found[2])}["']""")
            ]
        if not tables:
            break
        span, message = tables[-1], message[found.end() :]
        if "let '" in message:
            break  # a step's lets stand in its claim
    return _key(lines, span, message) or (span.start + 1 if HEADING.match(lines[span.start]) else None)


def _tables(lines: list[str], span: range, kind: str) -> list[range]:
    """A step ends at the next heading, and any other table at the next that is not a step's."""
    starts = [
        (i, found[1]) for i in span if (found := HEADING.match(lines[i])) and (kind == "step" or found[1] != "step")
    ]
    ends = [*(i for i, _ in starts[1:]), span.stop]
    return [range(start, end) for (start, name), end in zip(starts, ends, strict=False) if name == kind]


def _key(lines: list[str], span: range, message: str) -> int | None:
    """From the most exact clue to the least: the let, the formula that is quoted, the name, and the key."""
    patterns = [
        rf"""(.*[{{,])?\s*["']?{re.escape(name)}(\(.*?\))?["']?\s*=(?!=)"""
        for name in re.findall(r"let '(\w+)", message)[-1:]
    ]
    if quoted := re.match(r'(\w+) "(.+?)(?:\.\.\.)?": ', message):
        patterns += [rf"\s*{quoted[1]}\s*=.*{re.escape(quoted[2])}", rf".*{re.escape(quoted[2][:30])}"]
    if named := re.match(r"(?:unknown key|given) '([^']*)'", message):
        patterns.append(rf"""(.*[\s{{,\[.])?["']?{re.escape(named[1])}["']?\s*[=\]]""")
    if key := re.match(r"(?:unknown )?'?(\w+)", message):
        patterns.append(rf"\s*(\[\w+\.)?{key[1]}\s*[=\]]")
    return next(filter(None, (_find(lines, span, pattern) for pattern in patterns)), None)


def _find(lines: list[str], span: range, pattern: str) -> int | None:
    return next(
        (i + 1 for i in span if re.match(pattern, lines[i][:5000]) and not lines[i].lstrip().startswith("#")), None
    )
