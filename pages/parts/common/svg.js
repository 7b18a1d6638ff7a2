// Turns a figure into an SVG file that stands on its own. It is joined to download.js.

const PRINTED_CENTIMETRES = 16;
// Another machine's font may run a little wider than the one that was measured here.
const SPARE_PIXELS = 6;
// XML forbids most control characters, even as entities.
const NOT_IN_XML = /[^\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

async function toSvg(figureAsJson) {
  const Plotly = await window.ensdivPlotly;
  const figure = JSON.parse(figureAsJson, (_, value) =>
    typeof value === "string" ? value.replace(NOT_IN_XML, "") : value,
  );
  const { width, height } = figure.layout;
  const source = await Plotly.toImage(figure, { format: "svg", imageDataOnly: true, width, height });
  const svg = new DOMParser().parseFromString(source, "image/svg+xml").documentElement;
  // Cells with no gaps between them would show seams as rectangles.
  if (figure.data.every((trace) => trace.type !== "heatmap" || trace.xgap)) {
    await Promise.all([...svg.querySelectorAll(".hm image")].map(traceCells));
  }
  frame(svg, extentOf(svg, width, height));
  const text = new XMLSerializer().serializeToString(svg);
  return new Blob(['<?xml version="1.0" encoding="UTF-8"?>\n', text], { type: "image/svg+xml" });
}

// The figure's box, widened to hold any label that reaches over its edge.
function extentOf(svg, width, height) {
  const stage = document.createElement("div");
  stage.style.cssText = "position: fixed; left: 0; top: 0; visibility: hidden";
  stage.attachShadow({ mode: "open" }).append(svg);
  document.body.append(stage);
  const origin = svg.getBoundingClientRect();
  const boxes = [...svg.querySelectorAll("text")]
    .filter((label) => label.textContent && !label.closest(".plot[clip-path]"))
    .map((label) => label.getBoundingClientRect())
    .filter((box) => box.width);
  stage.remove();
  const left = Math.min(0, ...boxes.map((box) => box.left - origin.left - SPARE_PIXELS));
  const top = Math.min(0, ...boxes.map((box) => box.top - origin.top - SPARE_PIXELS));
  const right = Math.max(width, ...boxes.map((box) => box.right - origin.left + SPARE_PIXELS));
  const bottom = Math.max(height, ...boxes.map((box) => box.bottom - origin.top + SPARE_PIXELS));
  const [x, y] = [Math.floor(left), Math.floor(top)];
  return { x, y, width: Math.ceil(right) - x, height: Math.ceil(bottom) - y };
}

function frame(svg, extent) {
  const { x, y, width, height } = extent;
  svg.setAttribute("viewBox", `${x} ${y} ${width} ${height}`);
  svg.setAttribute("width", `${PRINTED_CENTIMETRES}cm`);
  svg.setAttribute("height", `${((PRINTED_CENTIMETRES * height) / width).toFixed(2)}cm`);
  svg.prepend(element(svg, "rect", { ...extent, fill: "white" }));
}

// Plotly paints a heatmap's cells into a picture at the screen's resolution, which prints blurred.
// Each block of one colour becomes a rectangle instead.
async function traceCells(image) {
  const picture = new Image();
  picture.src = image.href.baseVal;
  await picture.decode();
  const { width, height } = picture;
  const canvas = new OffscreenCanvas(width, height).getContext("2d");
  canvas.drawImage(picture, 0, 0);
  const pixels = new Uint32Array(canvas.getImageData(0, 0, width, height).data.buffer);
  const rowAt = (y) => pixels.subarray(y * width, (y + 1) * width);
  const outlines = new Map();
  const isSameRow = (one, other) => {
    const theirs = rowAt(other);
    return rowAt(one).every((colour, x) => colour === theirs[x]);
  };
  for (const [top, bottom] of runs(height, isSameRow)) {
    const row = rowAt(top);
    for (const [left, right] of runs(width, (one, other) => row[one] === row[other])) {
      const block = `M${left} ${top}H${right}V${bottom}H${left}z`;
      if (row[left]) outlines.set(row[left], (outlines.get(row[left]) ?? "") + block);
    }
  }
  const at = (name) => Number(image.getAttribute(name));
  const scale = `scale(${at("width") / width} ${at("height") / height})`;
  const cells = element(image, "g", { transform: `translate(${at("x")} ${at("y")}) ${scale}` });
  for (const [colour, d] of outlines) {
    const [red, green, blue, alpha] = new Uint8Array(Uint32Array.of(colour).buffer);
    const fill = { fill: `rgb(${red}, ${green}, ${blue})`, "fill-opacity": (alpha / 255).toFixed(2) };
    cells.append(element(image, "path", { d, ...fill }));
  }
  image.replaceWith(cells);
}

// The start and end of each stretch of positions that are alike.
function* runs(length, areAlike) {
  for (let start = 0, end = 1; start < length; start = end++) {
    while (end < length && areAlike(start, end)) end++;
    yield [start, end];
  }
}

function element(beside, name, attributes) {
  const made = beside.ownerDocument.createElementNS(beside.namespaceURI, name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
  return made;
}
