//! Random expressions.

use ronwood::{Direction, Value};

use super::{Generator, KEYS, Within, defined_value};
use crate::ast::{ELEMENT, Expr, Ty};

fn binary(op: &'static str, left: Expr, right: Expr) -> Expr {
    Expr::Binary(op, Box::new(left), Box::new(right))
}

impl Generator {
    /// The argument of a port of type `ty`. Some literals can be written only here.
    pub(super) fn argument(&mut self, ty: Ty) -> Expr {
        match ty {
            Ty::Place => {
                let ty = self.dice.pick(&[Ty::Vec3, Ty::Entity]);
                self.argument(ty)
            }
            Ty::List(Ty::Text | Ty::Enum(_)) => self.expr(ty, 1),
            _ if self.dice.percent(30) => Expr::Literal(defined_value(&mut self.dice, ty)),
            Ty::Bool if self.narrow => self.condition(),
            _ if self.narrow => self.fitting(ty, 0),
            _ => {
                let depth = self.dice.pick(&[0, 0, 1, 1, 2, 3]);
                self.fitting(ty, depth)
            }
        }
    }

    pub(super) fn condition(&mut self) -> Expr {
        if self.narrow {
            let key = self.read(Ty::Bool);
            return if self.dice.percent(40) { Expr::Unary("!", Box::new(key)) } else { key };
        }
        let depth = self.dice.pick(&[0, 1, 1, 1, 2, 3]);
        self.expr(Ty::Bool, depth)
    }

    /// Mostly a plain number, since most arguments are, and otherwise whatever a key holds.
    pub(super) fn amount<T: Into<Value> + Clone>(&mut self, ty: Ty, usual: &[T]) -> Expr {
        match self.dice.below(if self.narrow { 30 } else { 10 }) {
            0 | 1 => self.read(ty),
            2 if matches!(ty, Ty::Int | Ty::Float) => {
                binary(self.dice.pick(&["/", "-", "*"]), self.expr(ty, 1), self.read(ty))
            }
            _ => Expr::Literal(self.dice.pick(usual).into()),
        }
    }

    pub(super) fn time(&mut self) -> Expr {
        self.amount(Ty::Float, &[0.0, 0.1, 0.25, 0.3, 0.5, 1.0, 1.0, 2.0, 4.0])
    }

    pub(super) fn any_expr(&mut self, depth: usize) -> Expr {
        let (ty, depth) = (self.ty(), self.dice.between(0, if self.narrow { 0 } else { depth }));
        self.expr(ty, depth)
    }

    pub(super) fn read(&mut self, ty: Ty) -> Expr {
        Expr::Name(self.name(ty, Direction::In))
    }

    pub(super) fn list_of(element: Ty) -> Option<Ty> {
        KEYS.iter().map(|key| key.1).find(|ty| matches!(ty, Ty::List(held) if **held == element))
    }

    /// An expression for a place that already gives the type.
    fn fitting(&mut self, ty: Ty, depth: usize) -> Expr {
        match ty {
            Ty::Float if self.dice.percent(25) => Expr::Widen(Box::new(self.expr(Ty::Int, depth))),
            Ty::Enum(_) if depth > 0 && self.dice.percent(20) => {
                let cond = self.expr(Ty::Bool, depth - 1);
                Expr::Call("if", vec![cond, self.fitting(ty, 0), self.fitting(ty, 0)])
            }
            Ty::Enum(_) if self.dice.percent(70) => {
                Expr::Literal(defined_value(&mut self.dice, ty))
            }
            _ => self.operand(ty, depth),
        }
    }

    /// Two operands, one of which gives the other its type.
    fn pair(&mut self, ty: Ty, depth: usize) -> [Expr; 2] {
        let (exact, fitting) = (self.expr(ty, depth), self.fitting(ty, depth));
        if self.dice.percent(70) { [exact, fitting] } else { [fitting, exact] }
    }

    fn operand(&mut self, ty: Ty, depth: usize) -> Expr {
        if matches!(ty, Ty::Int | Ty::Float | Ty::Text) && self.dice.percent(50) {
            return Expr::Literal(defined_value(&mut self.dice, ty));
        }
        self.expr(ty, depth)
    }

    /// An expression that has exactly this type with no help from its surroundings.
    pub(super) fn expr(&mut self, ty: Ty, depth: usize) -> Expr {
        if depth == 0 {
            return self.atom(ty);
        }
        let below = self.dice.below(depth);
        if self.dice.percent(8) {
            let [then, otherwise] = self.pair(ty, below);
            return Expr::Call("if", vec![self.expr(Ty::Bool, below), then, otherwise]);
        }
        if let Some(list) = Self::list_of(ty).filter(|_| self.dice.percent(10)) {
            if self.beyond(60) {
                return Expr::Index(
                    self.expr(list, below).into(),
                    self.operand(Ty::Int, below).into(),
                );
            }
            return Expr::Call("first", vec![self.expr(list, below)]);
        }
        if matches!(ty, Ty::Float | Ty::Vec3) && self.beyond(25) {
            return self.math(ty, below);
        }
        match ty {
            Ty::Bool => self.logic(below),
            Ty::Int | Ty::Float => self.arithmetic(ty, below),
            Ty::Vec3 => self.geometry(below),
            Ty::List(element) if self.beyond(50) => self.list(*element, below),
            _ => self.atom(ty),
        }
    }

    fn atom(&mut self, ty: Ty) -> Expr {
        match ty {
            _ if self.within.element == Some(ty) && self.dice.percent(60) => {
                Expr::Name(ELEMENT.into())
            }
            _ if self.scope.payload == Some(ty) && self.dice.percent(50) => {
                Expr::Name("event".into())
            }
            Ty::Int if !self.scope.events.is_empty() && self.dice.percent(20) => {
                Expr::Count(self.dice.pick(&self.scope.events))
            }
            Ty::Entity if self.dice.percent(15) => Expr::Name("self".into()),
            Ty::Bool if self.dice.percent(3) => Expr::Literal(self.dice.percent(50).into()),
            _ => self.read(ty),
        }
    }

    fn list(&mut self, element: Ty, depth: usize) -> Expr {
        if self.within.flat || self.dice.percent(25) {
            return Expr::List(
                (0..self.dice.between(1, 3)).map(|_| self.expr(element, depth)).collect(),
            );
        }
        let (list, it) =
            (self.expr(Self::list_of(element).unwrap(), depth), Expr::Name(ELEMENT.into()));
        let (name, last) =
            self.within(Within { flat: true, element: Some(element), ..self.within }, |g| {
                let differs = binary("!=", it.clone(), g.fitting(element, depth));
                let number = |number: i64| Expr::Literal(number.into());
                match (g.dice.below(5), element) {
                    (0, _) => ("filter", g.expr(Ty::Bool, depth + 1)),
                    (1, _) => ("filter", differs),
                    (2 | 3, Ty::Int | Ty::Float) => ("rank", g.arithmetic(element, depth)),
                    (2 | 3, Ty::Vec3) => {
                        ("rank", Expr::Call("distance", vec![it.clone(), g.expr(element, depth)]))
                    }
                    _ => {
                        ("rank", Expr::Call("if", vec![differs, number(0), g.expr(Ty::Int, depth)]))
                    }
                }
            });
        Expr::Call(name, vec![list, it, last])
    }

    fn math(&mut self, ty: Ty, depth: usize) -> Expr {
        use Ty::{Float, Vec3};
        let (name, operands) = self.dice.pick::<(_, &[Ty])>(match ty {
            Float => &[
                ("sqrt", &[Float]),
                ("pow", &[Float, Float]),
                ("lerp", &[Float, Float, Float]),
                ("sin", &[Float]),
                ("cos", &[Float]),
                ("angle", &[Vec3, Vec3]),
            ],
            _ => &[
                ("lerp", &[Vec3, Vec3, Float]),
                ("cross", &[Vec3, Vec3]),
                ("rotate_y", &[Vec3, Float]),
            ],
        });
        let takes_degrees = matches!(name, "sin" | "cos" | "rotate_y");
        let operands = operands.iter().map(|&ty| {
            match ty == Float && takes_degrees && self.dice.percent(50) {
                true => Expr::Literal(self.dice.pick(&[30.0, 90.0, 180.0, -90.0, 450.0]).into()),
                false => self.fitting(ty, depth),
            }
        });
        Expr::Call(name, operands.collect())
    }

    fn logic(&mut self, depth: usize) -> Expr {
        match self.dice.below(12) {
            0 | 1 => Expr::Unary("!", Box::new(self.expr(Ty::Bool, depth))),
            2..5 => {
                let [left, right] = self.pair(Ty::Bool, depth);
                binary(self.dice.pick(&["&&", "||"]), left, right)
            }
            5..8 => {
                let ty = self.dice.pick(&[Ty::Int, Ty::Int, Ty::Float]);
                let [left, right] = self.pair(ty, depth);
                binary(self.dice.pick(&["<", "<=", ">", ">="]), left, right)
            }
            8 | 9 => {
                let ty = self.ty();
                let [left, right] = self.pair(ty, depth);
                binary(self.dice.pick(&["==", "!="]), left, right)
            }
            10 => {
                let ty = self.dice.pick(&[Ty::Vec3, Ty::Entity, Ty::Int, Ty::Float]);
                Expr::Call("has", vec![self.expr(ty, depth)])
            }
            _ => {
                let element = self.ty();
                let (whole, part) =
                    Self::list_of(element).map_or((Ty::Text, Ty::Text), |list| (list, element));
                Expr::Call("contains", vec![self.expr(whole, depth), self.fitting(part, depth)])
            }
        }
    }

    fn arithmetic(&mut self, ty: Ty, depth: usize) -> Expr {
        match (self.dice.below(12), ty) {
            (0..5, _) => {
                let [left, right] = self.pair(ty, depth);
                binary(self.dice.pick(&["+", "-", "*", "/", "%"]), left, right)
            }
            (5, _) => Expr::Unary("-", Box::new(self.expr(ty, depth))),
            (6, _) => Expr::Call("abs", vec![self.expr(ty, depth)]),
            (7, _) => Expr::Call(self.dice.pick(&["min", "max"]), self.pair(ty, depth).into()),
            (8, _) => {
                let [number, low] = self.pair(ty, depth);
                Expr::Call("clamp", vec![number, low, self.fitting(ty, depth)])
            }
            (9, Ty::Int) => Expr::Call("floor", vec![self.expr(Ty::Float, depth)]),
            (_, Ty::Int) => {
                let element = self.ty();
                let whole = Self::list_of(element).unwrap_or(Ty::Text);
                Expr::Call("len", vec![self.expr(whole, depth)])
            }
            (9, _) => Expr::Axis(Box::new(self.expr(Ty::Vec3, depth)), self.dice.below(3)),
            (10, _) => Expr::Call("length", vec![self.expr(Ty::Vec3, depth)]),
            _ => {
                Expr::Call(self.dice.pick(&["distance", "dot"]), self.pair(Ty::Vec3, depth).into())
            }
        }
    }

    fn geometry(&mut self, depth: usize) -> Expr {
        if self.dice.percent(25) {
            return Expr::Call("vec3", (0..3).map(|_| self.fitting(Ty::Float, depth)).collect());
        }
        let vector = self.expr(Ty::Vec3, depth);
        match self.dice.below(5) {
            0 => binary(self.dice.pick(&["+", "-"]), vector, self.expr(Ty::Vec3, depth)),
            1 => binary(self.dice.pick(&["*", "/"]), vector, self.fitting(Ty::Float, depth)),
            2 => binary("*", self.fitting(Ty::Float, depth), vector),
            3 => Expr::Unary("-", Box::new(vector)),
            _ => Expr::Call("normalize", vec![vector]),
        }
    }
}
