/** Tell the server that the student has been shown their teacher's new marks and replies. */

import { post } from "../outbox.js";

const { assignment, news } = document.querySelector("#news").dataset;
post(`classwork/${assignment}/seen`, { news });
