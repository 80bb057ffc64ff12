"""Draws one page of a PDF. A program of its own, so that a hostile file cannot crash or hang the server.

Reads the PDF from stdin. Writes the number of pages, a line break, and the page as PNG.
"""

import struct
import sys
import zlib

import pypdfium2

_LONGEST_SIDE = 1600


def _png(width: int, height: int, stride: int, pixels: bytes) -> bytes:
    rows = b"".join(b"\0" + pixels[top : top + width * 3] for top in range(0, height * stride, stride))
    chunks = (
        b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0),
        b"IDAT" + zlib.compress(rows, 3),
        b"IEND",
    )
    framed = (struct.pack(">I", len(raw) - 4) + raw + struct.pack(">I", zlib.crc32(raw)) for raw in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def main(number: int) -> None:
    document = pypdfium2.PdfDocument(sys.stdin.buffer.read())
    document.init_forms()  # or a filled-in form would look empty
    sys.stdout.buffer.write(b"%d\n" % len(document))
    if number <= len(document):
        page = document[number - 1]
        image = page.render(
            scale=_LONGEST_SIDE / max(page.get_size()),
            rev_byteorder=True,
            force_bitmap_format=pypdfium2.raw.FPDFBitmap_BGR,
        )
        sys.stdout.buffer.write(_png(image.width, image.height, image.stride, bytes(image.buffer)))


if __name__ == "__main__":
    main(int(sys.argv[1]))
