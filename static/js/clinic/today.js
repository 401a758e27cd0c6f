/** Fills empty date fields with the day where the browser is, which the server cannot know. */

const now = new Date();
const local = new Date(now - now.getTimezoneOffset() * 60_000);

for (const field of document.querySelectorAll("[data-today]")) {
  field.value ||= local.toISOString().slice(0, 10);
}
