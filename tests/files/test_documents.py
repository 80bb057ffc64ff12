import io
import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from flowstudio.files.documents import read_text
from flowstudio.files.media import media_type_of
from tests.support.previews import pdf

FORM = b"""%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R/AcroForm<</Fields[5 0 R]/DR<</Font<</F 6 0 R>>>>>>>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1/MediaBox[0 0 595 842]>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/Contents 4 0 R/Annots[5 0 R]
/Resources<</Font<</F 6 0 R>>>>>> endobj
4 0 obj <<>> stream
BT /F 12 Tf 10 820 Td (INV-) Tj 0 -14 Td (1234) Tj 0 -16 Td (Total) Tj ET
endstream endobj
5 0 obj <</Type/Annot/Subtype/Widget/FT/Tx/T(total)/V(250.10)/DA(/F 12 Tf)/Rect[60 45 200 62]/F 4>> endobj
6 0 obj <</Type/Font/Subtype/Type1/BaseFont/Helvetica>> endobj
trailer <</Root 1 0 R>>"""

BOX = "<w:pict><w:txbxContent><w:p><w:r><w:t>Due in May</w:t></w:r></w:p></w:txbxContent></w:pict>"
REVISED = f"""<w:p {nsdecls("w")} xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006">
<w:moveFrom><w:r><w:t>100</w:t></w:r></w:moveFrom><w:ins><w:r><w:t>Pay 250</w:t></w:r></w:ins>
<w:r><mc:AlternateContent><mc:Choice Requires="w">{BOX}</mc:Choice><mc:Fallback>{BOX}</mc:Fallback>
</mc:AlternateContent></w:r></w:p>"""


def letter():
    document, content = docx.Document(), io.BytesIO()
    document.sections[0].header.paragraphs[0].text = "Acme Ltd"
    document.sections[0].footer.paragraphs[0].text = "IBAN DE89"
    document.element.body.insert(0, parse_xml(REVISED))
    name, _debit, credit = document.add_table(1, 3).rows[0].cells
    name.text, credit.text = "Refund", "20"
    document.save(content)
    return content.getvalue()


def zipped(parts):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as package:
        for name, data in parts.items():
            package.writestr(name, data)
    return content.getvalue()


def test_a_pdf_form_gives_what_was_typed_into_it_and_keeps_a_hyphen_at_a_lines_end():
    assert read_text(FORM).split() == ["INV-", "1234", "Total", "250.10"]


def test_a_word_file_gives_all_that_its_page_shows_and_an_empty_cell_keeps_its_place():
    assert read_text(letter()) == "Acme Ltd\nPay 250\nDue in May\nRefund\t\t20\nIBAN DE89"


def test_a_word_file_may_name_its_main_part_otherwise():
    saved, names = zipfile.ZipFile(io.BytesIO(letter())), ("document.xml", "document2.xml")
    renamed = {
        one.replace(*names): saved.read(one).replace(*map(str.encode, names)) for one in saved.namelist()
    }
    assert read_text(zipped(renamed)) == read_text(letter())


@pytest.mark.parametrize("before", [b"\xef\xbb\xbf", b"\r\n ", b"Warning: headers already sent\n"])
def test_a_pdf_is_known_behind_what_a_web_server_put_before_it(before):
    assert media_type_of(before + pdf("One")) == "application/pdf"
    assert read_text(before + pdf("One")) == "One"


def test_a_file_that_only_holds_or_mentions_a_pdf_is_none():
    assert media_type_of(zipped({"a.pdf": b"\n" + pdf("One")})) is None
    assert media_type_of(b"<svg><!-- %PDF-1.4 --></svg>") is None
