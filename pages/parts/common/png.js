// Paints a figure's SVG into a PNG file for print. It is joined to svg.js and download.js.

const DOTS_PER_INCH = 300;
// The chunk that says 11,811 dots to the metre in both directions, with its checksum.
const RESOLUTION = Uint8Array.of(
  ...[0, 0, 0, 9, 0x70, 0x48, 0x59, 0x73],
  ...[0, 0, 0x2e, 0x23, 0, 0, 0x2e, 0x23, 1],
  ...[0x78, 0xa5, 0x3f, 0x76],
);
const SIGNATURE_LENGTH = 8;
const AROUND_A_CHUNK = 12;

async function toPng(figureAsJson) {
  const svg = await toSvg(figureAsJson);
  const [, , across, down] = /viewBox="(.*?)"/.exec(await svg.text())[1].split(" ");
  const width = Math.round((PRINTED_CENTIMETRES / 2.54) * DOTS_PER_INCH);
  const height = Math.round((width * down) / across);
  const picture = Object.assign(new Image(), { src: URL.createObjectURL(svg) });
  await picture.decode().finally(() => URL.revokeObjectURL(picture.src));
  const canvas = new OffscreenCanvas(width, height);
  const context = canvas.getContext("2d");
  context.fillStyle = "white";
  context.fillRect(0, 0, width, height);
  context.drawImage(picture, 0, 0, width, height);
  return withResolution(await (await canvas.convertToBlob()).arrayBuffer());
}

// A browser writes no resolution, or that of the screen.
function withResolution(png) {
  const chunks = [png.slice(0, SIGNATURE_LENGTH)];
  for (let start = SIGNATURE_LENGTH, end; start < png.byteLength; start = end) {
    end = start + AROUND_A_CHUNK + new DataView(png).getUint32(start);
    const kind = new TextDecoder().decode(png.slice(start + 4, start + 8));
    if (kind !== "pHYs") chunks.push(png.slice(start, end));
    if (kind === "IHDR") chunks.push(RESOLUTION);
  }
  return new Blob(chunks, { type: "image/png" });
}
