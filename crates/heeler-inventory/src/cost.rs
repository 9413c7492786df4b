//! What tenants cost, month by month.

use std::collections::BTreeMap;

pub use jiff::civil::Date as Day;

use crate::link::Budget;

/// Whole days in UTC, with both ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    pub from: Day,
    pub to: Day,
}

impl Period {
    /// Longer than any cloud keeps its costs.
    pub const MOST_MONTHS: usize = 240;

    pub fn new(from: Day, to: Day) -> Result<Self, String> {
        match Self::months(Self { from, to }).len() {
            0 => Err(format!("{from} is after {to}")),
            count if count > Self::MOST_MONTHS => {
                Err(format!("{from} to {to} spans more than {} months", Self::MOST_MONTHS))
            }
            _ => Ok(Self { from, to }),
        }
    }

    /// Its part of each month that it touches.
    pub(crate) fn months(self) -> Vec<Self> {
        let starts =
            std::iter::successors(Some(self.from), |day| day.last_of_month().tomorrow().ok());
        let starts = starts.take_while(|day| *day <= self.to);
        starts.map(|from| Self { from, to: from.last_of_month().min(self.to) }).collect()
    }

    pub(crate) fn in_whole_months(self) -> Self {
        Self { from: self.from.first_of_month(), to: self.to.last_of_month() }
    }
}

/// One line of a cloud's reply.
pub(crate) struct Charge {
    /// Any day of its month.
    pub day: Day,
    pub amount: f64,
    pub currency: String,
}

/// What one tenant cost in one month and one currency.
#[derive(Debug, PartialEq)]
pub struct Cost {
    pub period: Period,
    pub amount: f64,
    /// Empty if the cloud has no charge on record.
    pub currency: String,
}

impl Cost {
    /// At least one for each month of `period`.
    pub(crate) fn by_month(charges: &[Charge], period: Period) -> Vec<Self> {
        let of = |period: Period| {
            let mut sums = BTreeMap::<&str, f64>::new();
            let month = period.from.first_of_month();
            for charge in charges.iter().filter(|own| own.day.first_of_month() == month) {
                *sums.entry(&charge.currency).or_default() += charge.amount;
            }
            if sums.is_empty() {
                sums.insert("", 0.0);
            }
            // No cloud gives more digits, so the rest is an error of the sum.
            let rounded = |sum: f64| (sum * 1e10).round() / 1e10 + 0.0;
            sums.into_iter().map(move |(currency, sum)| Self {
                period,
                amount: rounded(sum),
                currency: currency.to_owned(),
            })
        };
        period.months().into_iter().flat_map(of).collect()
    }

    /// In percent. `None` if the two are in different currencies.
    pub(crate) fn share_of(&self, budget: &Budget) -> Option<f64> {
        let is_comparable = self.currency.is_empty()
            || budget.currency.as_ref().is_none_or(|own| *own == self.currency);
        (is_comparable && budget.amount > 0.0).then(|| 100.0 * self.amount / budget.amount)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn day(text: &str) -> Day {
        text.parse().unwrap()
    }

    #[test]
    fn each_month_gets_its_own_days_and_each_currency_its_own_sum() {
        let period = Period::new(day("2024-01-15"), day("2024-03-01")).unwrap();
        let charges = [
            ("2024-01-15", 0.1, "USD"),
            ("2024-01-31", 0.2, "USD"),
            ("2024-01-20", 5.0, "EUR"),
            ("2024-03-01", -2.0, "USD"),
        ];
        let charges = charges.map(|(text, amount, currency)| Charge {
            day: day(text),
            amount,
            currency: currency.into(),
        });
        let line = |Cost { period, amount, currency }: Cost| {
            format!("{} {} {amount} {currency}", period.from, period.to)
        };
        assert_eq!(
            Cost::by_month(&charges, period).into_iter().map(line).collect::<Vec<_>>(),
            [
                "2024-01-15 2024-01-31 5 EUR",
                "2024-01-15 2024-01-31 0.3 USD",
                "2024-02-01 2024-02-29 0 ",
                "2024-03-01 2024-03-01 -2 USD"
            ]
        );
    }

    #[test]
    fn a_period_runs_forwards_and_not_for_ever() {
        assert!(Period::new(day("2024-01-01"), day("2024-01-01")).is_ok());
        assert!(Period::new(day("2024-01-02"), day("2024-01-01")).is_err());
        assert!(Period::new(day("2024-01-01"), Day::MAX).is_err());
    }

    #[test]
    fn a_budget_in_another_currency_gives_no_share() {
        let period = Period { from: Day::ZERO, to: Day::ZERO };
        let cost = Cost { period, amount: 50.0, currency: "EUR".into() };
        let share = |currency: Option<&str>| {
            cost.share_of(&Budget { amount: 200.0, currency: currency.map(Into::into) })
        };
        assert_eq!([None, Some("EUR"), Some("USD")].map(share), [Some(25.0), Some(25.0), None]);
    }
}
