use comfy_table::{Row, Table, presets};

use super::BOLD;

pub(crate) fn table<const N: usize>(
    header: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    table_of(header, rows)
}

/// For columns whose number is not fixed.
pub(crate) fn table_of(header: impl Into<Row>, rows: impl IntoIterator<Item: Into<Row>>) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(header).add_rows(rows);
    let line = |(number, line): (usize, String)| match number {
        0 => format!("{BOLD}{}{BOLD:#}", line.trim_end()),
        _ => line.trim_end().to_owned(),
    };
    table.lines().enumerate().map(line).collect::<Vec<_>>().join("\n")
}
