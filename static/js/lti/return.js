/** Hand the picked assignment to the course. */

document.querySelector("form").submit();
