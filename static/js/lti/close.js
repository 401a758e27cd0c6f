/** Tell the platform that the registration is over, so that it closes this page. */

(window.opener ?? window.parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*");
