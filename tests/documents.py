"""Files as sites serve them."""

from io import BytesIO

import docx
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfgen.canvas import Canvas

registerFont(UnicodeCIDFont("STSong-Light"))


def png(colour="red"):
    Image.new("RGB", (40, 30), colour).save(file := BytesIO(), "PNG")
    return file.getvalue()


def pdf(*pages, password=None, large=()):
    """Each page is a list of lines, or None for a picture."""
    canvas = Canvas(file := BytesIO(), encrypt=password)
    for lines in pages:
        if lines is None:
            canvas.drawImage(ImageReader(BytesIO(png())), 0, 0)
        for number, line in enumerate(lines or ()):
            canvas.setFont("Helvetica" if line.isascii() else "STSong-Light", 13 if line in large else 9)
            canvas.drawString(20, 800 - 14 * number, line)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def word(*paragraphs, table=()):
    document = docx.Document()
    for text in paragraphs:
        document.add_paragraph(text)
    grid = document.add_table(len(table), 2)
    for row, texts in zip(grid.rows, table, strict=True):
        row.cells[0].text, row.cells[1].text = texts
    document.save(file := BytesIO())
    return file.getvalue()


def rss(entries, declaration='<?xml version="1.0"?>'):
    """From a dict of link to title."""
    items = "".join(f"<item><title>{title}</title><link>{link}</link></item>" for link, title in entries.items())
    return f'{declaration}<rss version="2.0"><channel><title>News</title>{items}</channel></rss>'


def sitemap(urls, kind="url"):
    """From URLs, or from a dict of URL to date."""
    dates = urls if isinstance(urls, dict) else dict.fromkeys(urls, "")
    root = "urlset" if kind == "url" else "sitemapindex"
    entries = "".join(f"<{kind}><loc>{url}</loc><lastmod>{day}</lastmod></{kind}>" for url, day in dates.items())
    return f'<?xml version="1.0"?><{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'
