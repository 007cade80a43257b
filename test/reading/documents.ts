import { deflateSync } from "node:zlib";
import JSZip from "jszip";
import { readPage } from "../../text/reading/read-page.js";

export const HOME = "https://birds.test/guide/";

export const read = (body, { name = "owls.html", ...rest } = {}) =>
  readPage({ url: HOME + name, body: Buffer.from(body), ...rest });

export const textsOf = (page, ...roles) =>
  page.blocks.filter(({ role }) => roles.includes(role)).map(({ text }) => text);
export const mainText = (page) => textsOf(page, "heading", "body").join("|");

/** A paragraph that is long enough to count as prose. */
export const paragraph = (topic) =>
  `The ${topic} hunts over the marsh at dusk, and it can hear a vole from afar. `.repeat(4).trim();

const HELVETICA = "/Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding";

/** A page is a list of `[fontSize, y, text]` lines, or `{ stream, filters }`. */
export function pdf(pages, { info = "", link = "", trailer = "", font = HELVETICA } = {}) {
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, at) => `${5 + 2 * at} 0 R`).join(" ")}] >>`,
    `<< /Type /Font ${font} >>`,
    `<< ${info} >>`,
  ];
  const annotation = link && `<< /Subtype /Link /Rect [0 0 9 9] /A << /S /URI /URI (${link}) >> >>`;
  for (const page of pages) {
    const drawn = page.map?.(([size, y, text]) => `BT /F1 ${size} Tf 50 ${y} Td (${text}) Tj ET`).join("\n");
    const { stream = deflateSync(Buffer.from(drawn, "latin1")), filters = "/FlateDecode" } = page;
    objects.push(
      `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents ${objects.length + 2} 0 R /Annots [${annotation}]
        /Resources << /Font << /F1 3 0 R >> >> >>`,
      `<< /Length ${stream.length} /Filter [${filters}] >>\nstream\n${stream.toString("latin1")}\nendstream`,
    );
  }
  let file = "%PDF-1.4\n";
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [at, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${at + 1} 0 obj\n${object}\nendobj\n`;
  }
  const end = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R /Info 4 0 R ${trailer} >>\nstartxref\n${file.length}\n%%EOF`;
  return Buffer.from(file + table + end, "latin1");
}

const OFFICE = "http://schemas.openxmlformats.org";
const WORD = `xmlns:w="${OFFICE}/wordprocessingml/2006/main" xmlns:r="${OFFICE}/officeDocument/2006/relationships"`;

export const wordParagraph = (text, style = "Normal") =>
  `<w:p><w:pPr><w:pStyle w:val="${style}"/></w:pPr><w:r><w:t>${text}</w:t></w:r></w:p>`;

/** The relationship "link" leads to https://terns.test/. */
export function docx(body, { title = "", doctype = "" } = {}) {
  return new JSZip()
    .file("word/document.xml", `${doctype}<w:document ${WORD}><w:body>${body}</w:body></w:document>`)
    .file(
      "word/_rels/document.xml.rels",
      `<Relationships xmlns="${OFFICE}/package/2006/relationships"><Relationship Id="link" TargetMode="External"
        Type="${OFFICE}/officeDocument/2006/relationships/hyperlink" Target="https://terns.test/"/></Relationships>`,
    )
    .file("docProps/core.xml", `<cp:coreProperties><dc:title>${title}</dc:title></cp:coreProperties>`)
    .generateAsync({ type: "nodebuffer", compression: "DEFLATE" });
}
