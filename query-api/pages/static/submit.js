// The bookmarklet opens the form filled in, and asks for it to be sent.
if (location.hash === "#send") {
  history.replaceState(null, "", location.search);
  document.forms[0].requestSubmit();
}
