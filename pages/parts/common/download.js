// Fetches a file and saves it, or says beside the button why it could not.

async function fetched({ address, problems }, options) {
  const response = await fetch(address, options).catch(() => {
    throw new Error(problems.noAnswer);
  });
  if (response.ok) return response;
  if (response.status === 409) throw new Error(await response.text());
  const known = { 404: problems.outOfDate, 413: problems.tooLarge };
  throw new Error(known[response.status] ?? problems.notMade);
}

// For these forms the server sends figures, and the browser draws them.
const FROM_FIGURES = {
  svg: async (response) => toSvg(await response.text()),
  png: async (response) => toPng(await response.text()),
  word: async (response, data) => {
    const pictures = [];
    for (const figure of await response.json()) pictures.push(await toPng(figure));
    return (await fetched(data, { method: "POST", body: new Blob(pictures) })).blob();
  },
};

async function save(data) {
  const { name, form, script, problems } = data;
  const response = await fetched(data);
  if (form) {
    await loadPlotly(script).catch(() => {
      throw new Error(problems.noAnswer);
    });
  }
  const file = await (form ? FROM_FIGURES[form](response, data) : response.blob());
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export default function ({ data, parentElement }) {
  const button = parentElement.querySelector("button");
  const problem = parentElement.querySelector("small");
  button.querySelector("span").textContent = data.label;
  button.dataset.look = data.look;
  button.title = data.help;
  button.onclick = async ({ detail: clicks }) => {
    if (clicks > 1 || button.ariaBusy) return;
    button.ariaBusy = "true";
    problem.textContent = "";
    await save(data).catch((error) => (problem.textContent = error.message));
    button.ariaBusy = null;
  };
}
