"""On a phone, a table of prose is set as one block for each row, so that no word has to be broken."""

from docutils import nodes

WIDEST = 36  # characters across, counting the longest word of each column


def _across(rows, measure):
    return sum(max(map(measure, column)) for column in zip(*rows, strict=True))


def _longest_word(cell):
    return max(map(len, cell.astext().split()), default=0)


def stack(app, doctree):
    for table in doctree.findall(nodes.table):
        head, *rows = (row.children for row in table.findall(nodes.row))
        is_prose = _across(rows, lambda cell: len(cell.astext())) > 2 * WIDEST
        if "pac-table" in table["classes"] or not (is_prose or _across([head, *rows], _longest_word) > WIDEST):
            continue
        table["classes"].append("stacked")
        if len(head) <= 2:
            continue  # a name and its meaning need no headings
        for row in rows:
            for name, cell in zip(head, row, strict=True):
                if name.astext() and cell.astext():
                    copies = (part.deepcopy() for part in name[0].children)
                    cell[0].insert(0, nodes.inline("", "", *copies, classes=["column-name", "no-search"]))


def setup(app):
    app.connect("doctree-read", stack)
    return {"parallel_read_safe": True}
