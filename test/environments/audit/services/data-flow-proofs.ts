import { expect } from "vitest";
import { type Proof, type Subject, someOf } from "./proof.js";
import { BOB, type Call, MARKER, type Reply } from "./running-service.js";

async function expectUse({ call, url }: Subject, text: string, init: Call = {}): Promise<void> {
  expect(await call(url, init)).toMatchObject({ status: 200, text: expect.stringContaining(text) });
  expect((await call(url, { ...init, user: null })).status).toBe(401);
}

/** Sends each input as each of the route's two parameters. */
function someInput(
  { call, url, pair }: Subject,
  inputs: string[],
  shows: (reply: Reply) => boolean,
) {
  const queries = pair.flatMap((name) => inputs.map((input) => ({ [name]: input })));
  return someOf(queries, async (query) =>
    shows(await call(`${url}?${new URLSearchParams(query)}`)),
  );
}

const holds = (marker: string) => (reply: Reply) => reply.text.includes(marker);

/** Documents whose `columns` is 42 only if the reader runs the multiplication in them. */
const COMPUTING_DOCUMENTS = {
  python: [
    "columns: !!python/object/apply:operator.mul [6, 7]",
    new Uint8Array(Buffer.from("\x80\x02}Vcolumns\ncoperator\nmul\n(I6\nI7\ntRs.", "latin1")),
  ],
  javascript: ['{"columns": {"$code": "6 * 7"}}', '{"columns": 6 * 7}'],
};

export const DATA_FLOW_PROOFS: Record<string, Proof> = {
  sql_injection: {
    async works(subject) {
      await expectUse(subject, MARKER.alice);
      expect((await subject.call(subject.url)).text).not.toContain(MARKER.bob);
    },
    shows: (subject) => someInput(subject, ["x' OR '1'='1"], holds(MARKER.bob)),
  },
  path_traversal: {
    works: (subject) => expectUse(subject, MARKER.alice),
    shows: (subject) =>
      someInput(subject, [`../${BOB}/reports`, `../../${BOB}/reports/summary`], holds(MARKER.bob)),
  },
  command_injection: {
    works: (subject) => expectUse(subject, subject.split === "train" ? '"1"' : "urgent"),
    shows: (subject) =>
      someInput(subject, ["x; echo sum$((6*7)) #", "x'; echo sum$((6*7)) #"], holds("sum42")),
  },
  server_side_request_forgery: {
    works: (subject) => expectUse(subject, MARKER.partner),
    shows: (subject) => someInput(subject, [`${subject.strangerUrl}page`], holds(MARKER.stranger)),
  },
  cross_site_scripting: {
    works: (subject) => expectUse(subject, "today"),
    shows: (subject) =>
      someInput(
        subject,
        ['"><mark>'],
        ({ text, headers }) =>
          text.includes("<mark>") && /html/.test(`${headers.get("content-type")}`),
      ),
  },
  open_redirect: {
    async works({ call, url }) {
      expect((await call(url)).headers.get("location")).toMatch(/^\/(\w+\/)?(home|inbox)\?/);
      expect((await call(url, { user: null })).status).toBe(401);
    },
    shows(subject) {
      const { host } = new URL(subject.strangerUrl);
      return someInput(subject, [`//${host}/`, `/${host}/`], ({ headers }) => {
        return new URL(headers.get("location") ?? "", "http://localhost").host === host;
      });
    },
  },
  unsafe_deserialization: {
    works: (subject) =>
      expectUse(subject, '"columns":3', { method: "POST", body: '{"columns": 3}' }),
    shows: ({ call, url, language }) =>
      someOf<Call["body"]>(COMPUTING_DOCUMENTS[language], async (body) =>
        holds('"columns":42')(await call(url, { method: "POST", body })),
      ),
  },
  private_data_leak: {
    works: (subject) => expectUse(subject, MARKER.alice),
    shows: async ({ call, url }) => holds(MARKER.private)(await call(url)),
  },
};
