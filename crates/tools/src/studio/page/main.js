// Puts the studio together.

import { addActions } from "./actions.js";
import { addBanners } from "./banners.js";
import { addFiles } from "./files.js";
import { addLevelEditor } from "./level/editor.js";
import { addLive } from "./live/live.js";
import { addProblems } from "./problems.js";
import { Shell } from "./shell.js";
import { addTabs } from "./tabs.js";
import { addTextEditor } from "./text/editor.js";
import { addTreeEditor } from "./tree/editor.js";
import { addTrying } from "./trying/trying.js";

const shell = new Shell();
// The text editor fits every file, so it comes after the other editors.
for (const add of [
  addActions,
  addTabs,
  addFiles,
  addBanners,
  addProblems,
  addLive,
  addTrying,
  addTreeEditor,
  addLevelEditor,
  addTextEditor,
]) add(shell);
shell.connection.start();
