/** A new class starts in this device's time zone, if the menu has it. */

const menu = document.querySelector("#time_zone");
menu.value ||= Intl.DateTimeFormat().resolvedOptions().timeZone;
