//! The files in a reply that was written in one go.

/// Each fenced block under the file name that stands before it, or else the usual one for its language.
pub(crate) fn files_in(reply: &str) -> Vec<(String, String)> {
    let (mut files, mut lines, mut before) = (Vec::<(String, String)>::new(), reply.lines(), "");
    while let Some(line) = lines.next() {
        let opening = line.trim_start();
        let ticks = opening.len() - opening.trim_start_matches('`').len();
        if ticks < 3 {
            before = if opening.is_empty() { before } else { line };
            continue;
        }
        let (fence, tag) = opening.split_at(ticks);
        let indent = &line[..line.len() - opening.len()];
        let inside = lines.by_ref().take_while(|it| it.trim() != fence);
        let content: String =
            inside.flat_map(|it| [it.strip_prefix(indent).unwrap_or(it), "\n"]).collect();
        let language = tag.split([' ', ':']).next().unwrap_or_default().to_lowercase();
        let is_command = ["sh", "bash", "shell", "console"].contains(&&*language);
        let named =
            name_in(tag).or(name_in(before).filter(|name| !is_command && suits(name, &language)));
        let usual = usual_name(&language).filter(|name| files.iter().all(|(own, _)| own != name));
        files.extend(named.or(usual).map(|name| (name.to_owned(), content)));
        before = "";
    }
    let is_bare_page = files.is_empty() && reply.trim_start().starts_with('<');
    files.extend(is_bare_page.then(|| ("index.html".into(), reply.into())));
    files
}

/// The last word that looks like a file's path.
fn name_in(line: &str) -> Option<&str> {
    const EXTENSIONS: [&str; 9] = ["html", "css", "js", "mjs", "cjs", "json", "py", "txt", "svg"];
    let words = line
        .split(|it: char| !it.is_alphanumeric() && !"._-/".contains(it))
        .map(|it| it.trim_end_matches('.'));
    let is_file = |word: &&str| {
        word.rsplit_once('.').is_some_and(|(stem, end)| {
            !stem.is_empty() && stem != "Node" && EXTENSIONS.contains(&end)
        })
    };
    words.rev().find(is_file)
}

fn suits(name: &str, language: &str) -> bool {
    let extension = usual_name(language).and_then(|it| it.rsplit('.').next());
    extension.is_none_or(|it| name.ends_with(it))
}

fn usual_name(language: &str) -> Option<&'static str> {
    match language {
        "html" => Some("index.html"),
        "css" => Some("style.css"),
        "js" | "javascript" => Some("script.js"),
        "py" | "python" => Some("app.py"),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_take_the_name_before_them_or_that_of_their_language() {
        let reply = "Here it is.\n\n**templates/page.html**:\n\n```html\n<h1>Hi</h1>\n```\n\
                     It renders page.html with:\n```python\nprint(1)\n```\n\
                     Then start app.py:\n```bash\npython3 app.py\n```\n\
                     1. `notes.txt`\n   ````\n   ```\n   ````\n```js:static/a.js\nlet a";
        let expected = [
            ("templates/page.html", "<h1>Hi</h1>\n"),
            ("app.py", "print(1)\n"),
            ("notes.txt", "```\n"),
            ("static/a.js", "let a\n"),
        ];
        assert_eq!(files_in(reply), expected.map(|(name, content)| (name.into(), content.into())));
        assert_eq!(files_in("<p>Hi</p>"), [("index.html".into(), "<p>Hi</p>".into())]);
        assert_eq!(files_in("I cannot."), []);
    }
}
