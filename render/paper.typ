// The look of a PDF. Lengths given as plain numbers are millimetres.
#set text(size: 11pt, lang: "en", hyphenate: false)
// Libertinus slants its straight quotation mark, which then looks like a closing one.
#set text(font: ((name: "Libertinus Serif", covers: regex("[^\"]")), "New Computer Modern"))
#set par(leading: 0.62em, spacing: 0.95em, linebreaks: "simple")
#set list(indent: 0.8em)
#set enum(indent: 0.8em)
#set math.mat(column-gap: 0.8em, row-gap: 0.3em)
#set math.cases(gap: 0.4em)

#let blank(width) = box(width: width * 1mm, stroke: (bottom: 0.4pt))
#let code(body) = text(font: "DejaVu Sans Mono", size: 0.82em, body)
#let digits(body) = text(font: "New Computer Modern Math", weight: 450, body)

// Shrink what is wider than the line.
#let fit(body) = layout(room => {
  let width = measure(body).width
  if width <= room.width { body } else {
    scale(room.width / width * 100%, reflow: true, box(width: width, body))
  }
})
#let centred(body) = block(width: 100%, align(center, body))
// A displayed formula that may break at its relations and operators.
#let flowing(body) = centred(text(top-edge: "bounds", bottom-edge: "bounds", body))

// Shapes in SVG, and labels whose places and sizes are in points. Each label's frame is the same
// in every figure, so that Typst can reuse its layout.
#let drawing(svg, width, alt, ..labels) = block(breakable: false, {
  image(bytes(svg), format: "svg", width: width * 1pt, alt: alt)
  set text(top-edge: "baseline", bottom-edge: "baseline")
  place(top + left, pdf.artifact(block(width: 1000pt, height: 0pt, {
    for (x, y, side, size, words) in labels.pos() {
      let shift = if side == left { 0 } else if side == center { 500 } else { 1000 }
      place(side, dx: (x - shift) * 1pt, dy: y * 1pt, text(size * 1pt, words))
    }
  })))
})

#let data(aligns, height, header, ..cells) = table(
  columns: aligns.len(),
  rows: height,
  align: aligns.map(side => side + horizon),
  stroke: none,
  inset: (x: 0.6em, y: 0.5em),
  table.hline(stroke: 0.8pt),
  table.header(..header),
  table.hline(stroke: 0.4pt),
  ..cells,
  table.hline(stroke: 0.8pt),
)

#let front(title, banner, ..lines) = align(center, {
  par(text(1.6em, strong(title)))
  if banner != "" { block(stroke: 0.8pt, inset: 0.45em, text(1.15em, strong(banner))) }
  for line in lines.pos() { par(line) }
})

#let problem(title, marks) = block(
  sticky: true,
  breakable: false,
  above: 1.8em,
  stroke: (bottom: 0.5pt),
  inset: (bottom: 0.45em),
  grid(columns: (1fr, auto), gutter: 1em, align: bottom, text(1.15em, strong(title)), marks),
)

// A grid would lay each prompt out twice.
#let prompt(label, marks, body) = {
  let margin = 1em + marks.len() * 0.42em
  block(width: 100%, sticky: true, breakable: false, above: 1.5em, inset: (left: 9mm, right: margin), {
    place(dx: -9mm, strong(label))
    body
    place(top + right, dx: margin, text(0.9em, marks))
  })
}
#let lead(body) = block(width: 100%, sticky: true, breakable: false, body)
#let indented(body) = block(width: 100%, inset: (left: 9mm), body)
#let framed(body) = block(width: 100%, stroke: 0.5pt, inset: 0.6em, body)

#let cells(rows, columns, width) = grid(
  columns: (width * 1mm,) * columns,
  rows: (10mm,) * rows,
  stroke: 0.6pt,
  ..([],) * (rows * columns),
)
#let ticks(..captions) = {
  let tick = box(width: 4mm, height: 4mm, baseline: 0.7mm, stroke: 0.6pt)
  captions.pos().map(caption => box(tick + h(0.4em) + caption)).join([#h(1.2em) ])
}
// The room for working gives way a little, and then grows to share out the rest of the page.
#let answer(room, caption, body) = {
  v(room * 1fr)
  block(width: 100%, breakable: false, inset: (top: room * 0.7mm), {
    align(right, grid(columns: 2, gutter: 0.8em, align: left + horizon, text(0.9em, caption), body))
  })
}

#let paper(size, title, student, banner, body) = {
  set document(title: title, date: none)
  set page(
    paper: size,
    margin: (x: 20mm, top: 27mm, bottom: 22mm),
    header: block(stroke: (bottom: 0.4pt), inset: (bottom: 0.5em), {
      set text(10pt)
      context grid(columns: (1fr, auto), gutter: 1em, ..query(<header>).first().value)
    }),
    footer: text(9pt, grid(
      columns: (1fr, auto),
      gutter: 1em,
      title,
      context [Page #here().page() of #counter(page).final().first()],
    )),
  )
  // The header looks its words up. With them in it, no two papers' pages would have the same
  // style, and Typst could not reuse the layout of the text that they share.
  [#metadata((student, strong(banner)))<header>]
  body
}

// Typst reuses a layout only for content from the same place in the source. Evaluated text all
// counts as coming from this place, so what students share is laid out once.
#let typeset(source) = eval(source, mode: "markup", scope: (
  answer: answer, blank: blank, cells: cells, centred: centred, code: code, data: data,
  digits: digits, drawing: drawing, fit: fit, flowing: flowing, framed: framed, front: front,
  indented: indented, lead: lead, paper: paper, problem: problem, prompt: prompt, ticks: ticks,
))
