import { toJsonString } from "@bufbuild/protobuf";
import { Fragment } from "preact";
import { type Action, ActionSchema } from "../../gen/codedrill/v1/environment_pb.js";
import { CopyButton } from "../ui/copy-button.js";
import { Message } from "../ui/message.js";
import type { StageProps } from "./episode.js";
import { ReplyForm } from "./reply-form.js";

/** The conversation exactly as a model would have it. */
export function PromptPanel({ moments, done, act }: StageProps) {
  return (
    <>
      {moments.map(({ action, observation: { text } }, index) => (
        <Fragment key={index}>
          {action && <Sent action={action} step={index} />}
          <Message from="environment" title={index ? "Environment" : "Prompt"} text={text}>
            <CopyButton label="Copy" text={text} />
          </Message>
        </Fragment>
      ))}
      {!done && <ReplyForm key={`reply ${moments.length}`} act={act} />}
    </>
  );
}

function Sent({ action, step }: { action: Action; step: number }) {
  return action.kind.case === "text" ? (
    <Message from="model" title={`Step ${step}`} text={action.kind.value} />
  ) : (
    <Message
      from="model"
      title={`Step ${step}, as a typed action`}
      text={toJsonString(ActionSchema, action)}
    />
  );
}
