import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { correct, files, type LogFile, remove, setHidden } from "../state/files.js";
import { addFiles } from "../state/intake.js";
import { causeOf } from "../state/notices.js";
import { count, fileName, plural } from "./format.js";
import { Dialog, IconButton } from "./parts.js";

export function Picker(props: { label: string; folder?: boolean; class?: string }): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const take = ({ currentTarget }: { currentTarget: HTMLInputElement }) => {
    addFiles(currentTarget.files);
    // Otherwise picking the same file again is no change.
    currentTarget.value = "";
  };
  return (
    <>
      <button type="button" class={props.class} onClick={() => input.current?.click()}>
        {props.label}
      </button>
      <input ref={input} type="file" multiple hidden onChange={take} {...(props.folder && { webkitdirectory: true })} />
    </>
  );
}

export function FileList(): JSX.Element {
  const editing = useSignal<LogFile | undefined>(undefined);
  const edit = (file: LogFile | undefined) => {
    editing.value = file;
  };
  return (
    <section class="files" aria-label="Files">
      <div class="title-row">
        <h2>Logs</h2>
        <Picker label="Add files" class="link" />
      </div>
      <ul>
        {files.value.map((file) => (
          <FileCard key={file.source.name} file={file} onEdit={() => edit(file)} />
        ))}
      </ul>
      {editing.value && <TimeDialog file={editing.value} onClose={() => edit(undefined)} />}
    </section>
  );
}

function FileCard({ file, onEdit }: { file: LogFile; onEdit(): void }): JSX.Element {
  const { name } = file.source;
  const input = file.facts?.input;
  const corrections = [file.overrides.year, file.overrides.timezone].filter(Boolean).join(", ");
  return (
    <li class={file.hidden ? "hidden-file" : ""}>
      <div class="title-row">
        <label title={name}>
          <input type="checkbox" aria-label={`Show ${name}`} checked={!file.hidden} onChange={() => setHidden(file, !file.hidden)} />
          <span class="clip">{fileName(name)}</span>
        </label>
        <IconButton icon="clock" label={`Correct the year or zone of ${name}`} onClick={onEdit} />
        <IconButton icon="close" label={`Remove ${name}`} onClick={() => void remove(file)} />
      </div>
      {input && (
        <p class="muted">
          {input.component ?? "unknown component"} {input.version}
          <br />
          {plural(input.records, "record")}, {count(input.unparsed)} unparsed
        </p>
      )}
      {corrections && <p class="muted">Read with {corrections}</p>}
      {file.state === "partial" && <p class="caution">Only partly read</p>}
      {file.facts?.year_guessed && (
        <p>
          <button type="button" class="link caution" onClick={onEdit}>
            Year guessed: {input?.first?.slice(0, 4)}
          </button>
        </p>
      )}
    </li>
  );
}

function TimeDialog({ file, onClose }: { file: LogFile; onClose(): void }): JSX.Element {
  const error = useSignal("");
  const submit = (event: SubmitEvent & { currentTarget: HTMLFormElement }) => {
    event.preventDefault();
    const entries = [...new FormData(event.currentTarget)].map(([name, value]) => [name, String(value).trim()]);
    correct(file, Object.fromEntries(entries.filter(([, value]) => value))).then(onClose, (cause) => {
      error.value = causeOf(cause);
    });
  };
  return (
    <Dialog title={`Year and zone of ${fileName(file.source.name)}`} onClose={onClose}>
      <form class="time-form" onSubmit={submit}>
        <p class="muted">klog writes local time, with no year and no zone. Leave a box empty to have it worked out from the log.</p>
        <label>
          Year
          <input name="year" inputMode="numeric" autofocus defaultValue={file.overrides.year} placeholder={file.facts?.input.first?.slice(0, 4)} />
        </label>
        <label>
          Time zone
          <input name="timezone" list="zones" defaultValue={file.overrides.timezone} placeholder="+02:00 or Europe/Berlin" />
        </label>
        <datalist id="zones">
          {Intl.supportedValuesOf("timeZone").map((zone) => (
            <option key={zone} value={zone} />
          ))}
        </datalist>
        {error.value && (
          <p class="error" role="alert">
            {error.value}
          </p>
        )}
        <button type="submit" class="primary">
          Apply
        </button>
      </form>
    </Dialog>
  );
}
