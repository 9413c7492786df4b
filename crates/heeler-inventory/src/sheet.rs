//! Rows of text, for a table or for CSV.

#[derive(Default)]
pub struct Sheet {
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

/// A spreadsheet takes a cell that starts with one of these for a formula, unless an apostrophe comes first.
fn as_text(cell: &str) -> String {
    let is_number = cell.strip_prefix('-').is_some_and(|digits| {
        digits.parse::<f64>().is_ok()
            && digits.chars().all(|own| own.is_ascii_digit() || own == '.')
    });
    let is_formula =
        cell.starts_with(['\t', '\r']) || cell.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula && !is_number { format!("'{cell}") } else { cell.to_owned() }
}

impl Sheet {
    pub(crate) fn new(header: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { header: header.into_iter().map(Into::into).collect(), rows: Vec::new() }
    }

    pub fn to_csv(&self) -> Vec<u8> {
        let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
        for row in [&self.header].into_iter().chain(&self.rows) {
            // Writing to memory cannot fail.
            _ = writer.write_record(row.iter().map(|cell| as_text(cell)));
        }
        writer.into_inner().unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_cell_becomes_a_formula_and_a_credit_stays_a_number() {
        let cells = [
            ("=1+1", "'=1+1"),
            ("+1", "'+1"),
            ("-1+1", "'-1+1"),
            ("-inf", "'-inf"),
            ("@team", "'@team"),
            (" =A1", "' =A1"),
            ("\tx", "'\tx"),
            ("-12.5", "-12.5"),
            ("a,\"b\"\r\n=c", "a,\"b\"\r\n=c"),
            ("012345678901", "012345678901"),
        ];
        let mut sheet = Sheet::new(cells.map(|(given, _)| given));
        sheet.rows.push(sheet.header.clone());
        let text = sheet.to_csv();
        let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(&text[..]);
        let rows: Vec<_> = reader.records().map(Result::unwrap).collect();
        let expected = cells.map(|(_, written)| written).to_vec();
        assert_eq!(rows, [expected.clone(), expected]);
    }
}
