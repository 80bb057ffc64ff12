"""Typing and pasting in a grid."""

PASTE = """(cell, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    cell.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
}"""


def cell(page, row, column):
    """Both count from 1, after the headings and the button that opens a row."""
    return page.locator(f"[role=row][aria-rowindex='{row + 1}'] > [aria-colindex='{column + 1}']")


def type_in(page, row, column, text):
    cell(page, row, column).click()
    for place, part in enumerate(text.split("\t")):
        if place:
            page.keyboard.press("Tab")
        page.keyboard.type(part)


def paste(page, row, column, text):
    cell(page, row, column).click()
    page.locator(":focus").evaluate(PASTE, text)
