// Opens the view.

import { Address } from "./address.js";
import { Blackboard } from "./blackboard.js";
import { Controls } from "./controls.js";
import { byId, themed, watchSizes } from "./dom.js";
import { Inspector } from "./inspector.js";
import { Level } from "./level.js";
import { Session } from "./session.js";
import { unpack } from "./table.js";
import { Timeline } from "./timeline.js";
import { TreePanel } from "./tree.js";

async function openView() {
  document.documentElement.dataset.theme = themed("dark", "light");
  /** @type {Manifest} */
  const manifest = JSON.parse(byId("data").textContent ?? "");
  const [bands, recorded] = await Promise.all([unpack(manifest.bands), manifest.level && unpack(manifest.level)]);
  const session = new Session(manifest, bands);
  document.title = `${manifest.title} · Ronwood`;
  byId("title").textContent = manifest.title;
  document.body.classList.toggle("no-run", !session.hasRun);
  document.body.classList.toggle("no-level", !manifest.ground && !recorded);
  document.body.classList.toggle("no-tree", !manifest.trees.length);

  const tree = new TreePanel(session);
  const address = new Address(session);
  await address.read();
  const panels = [address, new Controls(session, tree), new Level(session, recorded), tree, new Inspector(session), new Blackboard(session), new Timeline(session)];
  session.painters = panels.map((panel) => () => panel.paint());
  watchSizes(["level", "tree", "timeline"].map(byId), () => session.changed());
  session.changed();
  session.paint();
  byId("notice").hidden = true;
  document.body.dataset.ready = "";
}

openView().catch((error) => {
  byId("notice").textContent = `This view cannot be opened. The file may be damaged, or the browser too old. (${error})`;
  console.error(error);
});
