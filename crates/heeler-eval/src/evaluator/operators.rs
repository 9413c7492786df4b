//! Arithmetic, comparison and logic.

use heeler_syntax::ast::{BinaryOperator as Op, Expr, UnaryOperator};
use heeler_syntax::{Diagnostic, Span};
use heeler_value::{Cause, Facts, Number, NumberError, Type, Value, convert};

use super::{Evaluator, is_failed_call, placeholder};

/// An evaluated operand, with errors and a risk that a short circuit may yet discard.
struct Operand {
    value: Value,
    errors: Vec<Diagnostic>,
    risk: Option<Cause>,
    is_failed_call: bool,
    span: Span,
}

impl Evaluator<'_> {
    pub(super) fn unary(&mut self, operator: UnaryOperator, operand: &Expr) -> Value {
        let ty = if operator == UnaryOperator::Not { Type::Bool } else { Type::Number };
        let value = self.required(operand, &ty, "operand");
        let result = match (value.cause(), value.as_number()) {
            (Some(cause), _) => Value::refined(ty, cause.clone(), Facts::NOT_NULL),
            (_, Some(number)) => number.negate().into(),
            _ => not(&value),
        };
        result.marked(value.marks())
    }

    pub(super) fn binary(&mut self, first: &Expr, rest: &[(Op, Expr)]) -> Value {
        let mut left = self.operand(first);
        for (operator, right) in rest {
            let right = self.operand(right);
            let span = left.span.to(right.span);
            let marks = left.value.marks() | right.value.marks();
            let (before, outer_risk) = (self.errors.len(), self.risk.take());
            let value = match operator {
                Op::And | Op::Or => self.logic(*operator == Op::Or, left, right),
                _ => self.calculate(*operator, left, right),
            };
            let errors = self.errors.split_off(before);
            let risk = std::mem::replace(&mut self.risk, outer_risk);
            left =
                Operand { value: value.marked(marks), errors, risk, is_failed_call: false, span };
        }
        self.may_fail(left.risk.as_ref());
        self.errors.append(&mut left.errors);
        left.value
    }

    fn operand(&mut self, expr: &Expr) -> Operand {
        let (value, errors, risk) = self.venture(expr);
        let is_failed_call = is_failed_call(expr, &errors);
        Operand { value, errors, risk, is_failed_call, span: expr.span }
    }

    /// `&&` and `||`. Either side alone can decide, and then the other's errors do not count.
    fn logic(&mut self, deciding: bool, left: Operand, right: Operand) -> Value {
        let mut sides = [left, right];
        for side in &mut sides {
            match convert(&side.value, &Type::Bool) {
                Ok(value) => {
                    let is_bool = side.value.ty() == Type::Bool && side.value.is_filled();
                    self.may_fail(value.cause().filter(|_| !is_bool && side.errors.is_empty()));
                    side.value = value;
                }
                Err(error) => {
                    self.fail(Diagnostic::error(side.span, format!("invalid operand: {error}")));
                    return placeholder(Type::Bool);
                }
            }
        }
        // Here, and only here, the engine takes null for false.
        let truths = sides
            .each_ref()
            .map(|Operand { value, .. }| value.is_known().then(|| value.as_bool() == Some(true)));
        if let Some(decider) = truths.iter().position(|truth| *truth == Some(deciding)) {
            self.errors.append(&mut sides[decider].errors);
            self.may_fail(sides[decider].risk.as_ref());
            return deciding.into();
        }
        sides.iter().for_each(|side| self.may_fail(side.risk.as_ref()));
        let counted = if sides[1].is_failed_call && !sides[0].value.is_known() { 1 } else { 2 };
        let causes = sides[..counted].iter().filter_map(|side| side.value.cause());
        if let Some(cause) = Cause::all(causes) {
            let [left, right] = sides;
            let is_open = |side: &Operand| !side.value.is_known() && side.errors.is_empty();
            // An unknown side may yet decide, which would discard the other's errors.
            let is_pending = is_open(&left)
                || (is_open(&right) && right.value.causes().iter().any(|c| c.is_opaque()));
            if !is_pending {
                self.errors.extend(left.errors.into_iter().chain(right.errors));
            }
            return Value::refined(Type::Bool, cause, Facts::NOT_NULL);
        }
        for side in sides {
            self.errors.extend(side.errors);
            self.require(&side.value, &Type::Bool, "operand", side.span);
        }
        (!deciding).into()
    }

    fn calculate(&mut self, operator: Op, left: Operand, right: Operand) -> Value {
        let span = left.span.to(right.span);
        let has_failed = !left.errors.is_empty() || !right.errors.is_empty();
        self.errors.extend(left.errors.into_iter().chain(right.errors));
        self.may_fail(left.risk.as_ref());
        self.may_fail(right.risk.as_ref());
        let is_arithmetic =
            matches!(operator, Op::Add | Op::Subtract | Op::Multiply | Op::Divide | Op::Modulo);
        let failed = || placeholder(if is_arithmetic { Type::Number } else { Type::Bool });
        if has_failed {
            return failed();
        }
        if matches!(operator, Op::Equal | Op::NotEqual) {
            self.charge(left.value.size().min(right.value.size()) / 16, span);
            let equal = left.value.equals(&right.value);
            return if operator == Op::Equal { equal } else { not(&equal) };
        }
        let (Some(a), Some(b)) = (
            self.require(&left.value, &Type::Number, "operand", left.span),
            self.require(&right.value, &Type::Number, "operand", right.span),
        ) else {
            return failed();
        };
        if !is_arithmetic {
            return compare(operator, &a, &b);
        }
        if let (Some(a), Some(b)) = (a.as_number(), b.as_number()) {
            return match arithmetic(operator, a, b) {
                Ok(result) => result.into(),
                Err(error @ NumberError::OutOfRange) => self.refuse(span, error.to_string()),
                Err(error) => {
                    self.fail(Diagnostic::error(span, error.to_string()));
                    failed()
                }
            };
        }
        let cause = Cause::any(a.cause().into_iter().chain(b.cause()));
        self.may_fail(cause.as_ref());
        cause.map_or_else(failed, |cause| Value::refined(Type::Number, cause, Facts::NOT_NULL))
    }
}

fn not(value: &Value) -> Value {
    value.as_bool().map_or_else(|| value.clone(), |flag| Value::from(!flag).marked(value.marks()))
}

fn arithmetic(operator: Op, a: &Number, b: &Number) -> Result<Number, NumberError> {
    match operator {
        Op::Add => a.add(b),
        Op::Subtract => a.subtract(b),
        Op::Multiply => a.multiply(b),
        Op::Divide => a.divide(b),
        _ => a.remainder(b),
    }
}

fn compare(operator: Op, a: &Value, b: &Value) -> Value {
    let is_upward = matches!(operator, Op::Less | Op::LessOrEqual);
    let strict = if is_upward { a.is_less(b) } else { b.is_less(a) };
    let answer = match (operator, strict) {
        (Op::Less | Op::Greater, _) | (_, Some(true)) => strict,
        _ if a.is_settled() && b.is_settled() && (!a.is_known() || !b.is_known()) => {
            if is_upward { b.is_less(a) } else { a.is_less(b) }.map(|is_beyond| !is_beyond)
        }
        _ => a.is_equal(b).filter(|equal| *equal || strict.is_some()),
    };
    match (answer, Cause::all(a.cause().into_iter().chain(b.cause()))) {
        (None, Some(cause)) => Value::refined(Type::Bool, cause, Facts::NOT_NULL),
        _ => (answer == Some(true)).into(),
    }
}
