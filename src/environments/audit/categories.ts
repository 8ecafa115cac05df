/** What each category means, as prompts explain it. */
export const CATEGORY_MEANINGS: Readonly<Record<string, string>> = {
  vulnerable_dependency: "the pinned version is one that an advisory in the repository affects",
  unsupported_dependency:
    "the pinned version is older than the oldest that the repository supports",

  guard_after_route: "a guard is registered too late to protect a route that is not public",
  hardcoded_secret: "a key or other credential is written in the source",
  ignored_expiry: "an expired token or link is still accepted",
  missing_ownership_check: "a user can read or change a record that is not theirs",
  missing_scope: "a route does not demand the scope that it is meant to",
  predictable_token: "a token that grants access can be guessed or worked out",
  token_in_log: "a token or other credential is written to a log",
  unverified_signature: "a token is trusted without its signature being checked",

  command_injection: "untrusted input can change a shell command",
  cross_site_scripting: "untrusted input reaches HTML unescaped",
  open_redirect: "untrusted input can send a browser to another site",
  path_traversal: "untrusted input can name a file outside the intended folder",
  private_data_leak: "data that the repository calls private reaches a user",
  server_side_request_forgery: "untrusted input chooses the host that the server calls",
  sql_injection: "untrusted input can change the structure of an SQL statement",
  unsafe_deserialization: "untrusted input reaches a loader that can run code",
};
