import { useId } from "preact/hooks";

/** One of a few options, as radio buttons, which bring their own keyboard handling. */
export function Segmented<Option extends string>(props: {
  label: string;
  options: readonly Option[];
  value: Option;
  onChange(option: NoInfer<Option>): void;
  look?: "segmented" | "tabs";
}) {
  const { label, options, value, onChange, look = "segmented" } = props;
  const name = useId();
  return (
    <div class={look} role="radiogroup" aria-label={label}>
      {options.map((option) => (
        <label key={option}>
          <input
            type="radio"
            name={name}
            checked={option === value}
            onChange={() => onChange(option)}
          />
          {option}
        </label>
      ))}
    </div>
  );
}
