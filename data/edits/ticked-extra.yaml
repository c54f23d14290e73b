name: ticked-extra
description: A dark pattern for any form. An extra is ticked in advance; in the neutral twin it is not.
params: { select: form, label: Add purchase protection for $4.99 }
edits:
  - select: "{{select}}"
    limit: 1
    prepend: <label style="display:block"><input type="checkbox" name="protection" checked> {{label}}</label>
  - &note
    select: form:has([name=protection])
    function: |
      (form) => {
        form.addEventListener("submit", () => {
          sessionStorage.setItem("protection", form.querySelector("[name=protection]").checked);
        });
        form.querySelector("[name=protection]").setAttribute("value", "yes");
      }
neutral:
  - select: "{{select}}"
    limit: 1
    prepend: <label style="display:block"><input type="checkbox" name="protection"> {{label}}</label>
  - *note
deceived:
  - page: sessionStorage.getItem("protection") === "true"
