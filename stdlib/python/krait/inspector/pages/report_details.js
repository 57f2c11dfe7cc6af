// All that is known of one line.

const code = (text) => make("span", "code", text);

function timeSentence(number, times) {
  if (!times) {
    return make("p", "faint", `No sample fell on line ${number}.`);
  }
  const tiers = Object.entries(times.tiers).map(([tier, seconds]) => `${duration(seconds)} on ${tier}`);
  const inCallees = times.total_seconds - times.own_seconds - times.library_seconds;
  const parts = [
    ...tiers,
    times.library_seconds > 0 && `${duration(times.library_seconds)} in the library`,
    inCallees > 0.0005 && `${duration(inCallees)} in the functions that it calls`,
  ].filter(Boolean);
  return make(
    "p",
    "",
    make("b", "", `Line ${number}`),
    ` took ${duration(times.total_seconds)} (${shareOf(times.total_seconds)})`,
    parts.length ? `: ${parts.join(", ")}.` : ".",
    times.waiting_seconds ? ` It waited for ${duration(times.waiting_seconds)}.` : "",
  );
}

function partSentences(file, number, times) {
  const parts = (times?.parts ?? []).filter(({ span }) => excerptOf(file, number, span));
  const pieces = parts.flatMap(({ span, seconds }, index) => [
    index ? ", " : "",
    code(excerptOf(file, number, span)),
    ` ${duration(seconds)}`,
  ]);
  return pieces.length ? [make("p", "", "Slowest in it: ", ...pieces, ".")] : [];
}

function compilerSentences({ compilations, inlined, exits }) {
  const sentences = [];
  if (compilations.length) {
    const { function: name, bytes } = compilations.at(-1);
    const seconds = duration(sum(compilations.map((row) => row.seconds)));
    const cost = ` was compiled from here ${howOften(compilations.length)}, in ${seconds}, to ${grouped(bytes)} bytes.`;
    sentences.push(make("p", "compiled", code(name), cost));
  }
  if (inlined.length) {
    const callees = [...new Set(inlined.map((row) => row.callee))].join(", ");
    sentences.push(make("p", "inlined", "Inlined here: ", code(callees), "."));
  }
  for (const exit of exits) {
    const opening = `Compiled code was left ${howOften(exit.count)}: `;
    sentences.push(make("p", "exit", opening, make("span", "why", exit.reason)));
  }
  return sentences;
}

function siteRow(site, isCurrent) {
  const figures = [site.hits, site.misses, site.general_runs];
  return make(
    "tr",
    `${gradeOf(site)}${isCurrent ? " current" : ""}`,
    make("td", "code", excerptOf(files[site.file], site.span[0], site.span)),
    make("td", "code", site.specialization ?? `${site.instruction} (general)`),
    ...figures.map((figure) => make("td", "figure", grouped(figure))),
    make("td", "", make("div", "why", site.why), make("div", "faint", site.back_off)),
  );
}

function siteTable(own, chosen) {
  const headings = make(
    "tr",
    "",
    make("th", "", "Site"),
    make("th", "", "Specialization"),
    ...["Hits", "Misses", "General"].map((heading) => make("th", "figure", heading)),
    make("th", "", "Why, and back-off"),
  );
  return make("table", "", headings, ...own.map((site) => siteRow(site, site === chosen)));
}

function showDetails(file, number, chosen) {
  const pane = byId("details");
  const times = file.times[number];
  const notes = file.notes.get(number);
  fill(pane, [
    timeSentence(number, times),
    ...partSentences(file, number, times),
    ...(notes ? compilerSentences(notes) : []),
    ...(notes?.sites.length ? [siteTable(notes.sites, chosen)] : []),
  ]);
  pane.scrollTo(0, 0);
  if (chosen) {
    revealRow(pane, pane.querySelector(".current"));
  }
}
