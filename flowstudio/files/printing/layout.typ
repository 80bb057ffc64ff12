// Draws the blocks that it is given as JSON. Their texts are strings, which Typst never reads as markup.
#let data = json(bytes(sys.inputs.data))
#let direction(is-rtl) = if is-rtl { rtl } else { ltr }
#let rule = 0.5pt + luma(190)

#set document(title: data.title)
#set text(font: data.fonts, size: 10pt, dir: direction(data.rtl), hyphenate: false, top-edge: 0.85em, bottom-edge: -0.2em)
#set par(leading: 0.45em)
#set page(paper: data.paper, flipped: data.wide, margin: 2cm, footer: context {
  set text(size: 8pt, fill: luma(90), dir: ltr)
  align(center, counter(page).display("1 / 1", both: true))
})
#set block(spacing: 1.4em)
#show heading: set block(above: 1.3em, below: 0.8em)

// A word that is wider than its room may break anywhere. Otherwise it would run over its neighbour.
#let paragraph(part) = {
  set text(dir: direction(part.rtl))
  if part.long.len() == 0 { block(part.text) } else { layout(room => {
    let shown = part.text
    for word in part.long.filter(word => measure(word).width > room.width) {
      shown = shown.replace(word, word.clusters().join("\u{200B}"))
    }
    shown
  }) }
}

#for part in data.blocks {
  if part.kind == "heading" {
    heading(level: part.level, paragraph(part.text))
  } else if part.kind == "text" {
    for line in part.paragraphs {
      block(width: 100%, align(if line.rtl { right } else { left }, paragraph(line)))
    }
  } else if part.kind == "logo" {
    block(context {
      let size = measure(image(bytes(part.bytes)))
      image(bytes(part.bytes), width: size.width * calc.min(6cm / size.width, 2cm / size.height))
    })
  } else if part.kind == "values" {
    grid(
      columns: (1fr, 3fr), gutter: 0.7em,
      ..part.pairs.map(((label, value)) => (text(fill: luma(80), paragraph(label)), paragraph(value))).flatten(),
    )
  } else {
    table(
      columns: part.widths.map(width => width * 1fr),
      align: part.numeric.map(is-number => if is-number { end } else { start }),
      stroke: (x: none, y: rule), inset: 5pt,
      ..if part.headings.len() > 0 {
        (table.header(..part.headings.map(cell => table.cell(fill: luma(240), strong(paragraph(cell))))),)
      },
      ..part.cells.flatten().map(cell => table.cell(breakable: cell.text.len() > 300 or cell.text.split("\n").len() > 10, paragraph(cell))),
    )
  }
}
