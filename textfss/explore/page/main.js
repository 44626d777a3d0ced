// Starts the panels, which share nothing but the state.

import { followAddress } from "./address.js";
import { commandPanel } from "./command.js";
import { controlsPanel } from "./controls.js";
import { data } from "./data.js";
import { detailPanel } from "./detail.js";
import { byId } from "./dom.js";
import { figuresPanel } from "./figures.js";
import { headerPanel } from "./header.js";
import { listPanel } from "./list.js";
import { mapPanel } from "./map.js";
import { nomogramPanel } from "./nomogram.js";
import { scatterPanel } from "./scatter.js";
import { subsetsPanel } from "./subsets.js";

// A table has no map of terms, so its rows take that place.
if (!data.isText) byId("map-panel").replaceWith(byId("scatter-panel"));
document.body.className = data.isText ? "text" : "table";
followAddress();
headerPanel();
figuresPanel();
controlsPanel();
commandPanel();
listPanel();
detailPanel();
nomogramPanel();
if (data.isText) mapPanel();
scatterPanel();
subsetsPanel();
