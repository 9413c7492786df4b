use std::fmt;

/// Lines of text, drawn with branches.
pub(crate) struct Tree {
    pub label: String,
    pub children: Vec<Tree>,
}

impl Tree {
    pub(crate) fn new(label: impl Into<String>, children: impl IntoIterator<Item = Self>) -> Self {
        Self { label: label.into(), children: children.into_iter().collect() }
    }

    pub(crate) fn leaf(label: impl Into<String>) -> Self {
        Self::new(label, [])
    }

    /// The one with this label, which is added if need be.
    pub(crate) fn child(&mut self, label: &str) -> &mut Self {
        let position =
            self.children.iter().position(|child| child.label == label).unwrap_or_else(|| {
                self.children.push(Self::leaf(label));
                self.children.len() - 1
            });
        &mut self.children[position]
    }

    /// Adds what there is to say of `id`, with a level for each of its parts.
    pub(crate) fn describe(
        &mut self,
        id: &str,
        facts: &[(&str, Option<&String>)],
        lists: [(&str, Vec<&String>); 2],
    ) {
        let node = id.split('/').fold(self, Self::child);
        node.children.extend(facts.iter().filter_map(|&(label, text)| {
            Some(Self::leaf(format!("{label}: {}", text?.replace(char::is_control, " "))))
        }));
        for (label, items) in lists.into_iter().filter(|(_, items)| !items.is_empty()) {
            node.children.push(Self::new(format!("{label}:"), items.into_iter().map(Self::leaf)));
        }
    }

    fn drawing(&self) -> termtree::Tree<&str> {
        termtree::Tree::new(&*self.label).with_leaves(self.children.iter().map(Self::drawing))
    }
}

impl fmt::Display for Tree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.drawing().to_string().trim_end_matches('\n'))
    }
}
