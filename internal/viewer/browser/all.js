// One process runs all the tests, so that they share a browser.

import "./acting.test.js";
import "./answers.test.js";
import "./attention.test.js";
import "./live.test.js";
import "./login.test.js";
import "./pages.test.js";
