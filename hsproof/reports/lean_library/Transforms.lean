/-- 2^n integers, split first by x1. A leaf is a difference of naturals, which the kernel adds
directly. A leaf above depth n stands for all the entries below it. -/
inductive Tree where
  | leaf (plus minus : Nat)
  | node (low high : Tree)

namespace Tree

-- What the kernel runs is written with recursors, which it unfolds several times faster than
-- compiled pattern matching.
def low (t : Tree) : Tree := t.rec (fun _ _ => t) fun l _ _ _ => l
def high (t : Tree) : Tree := t.rec (fun _ _ => t) fun _ h _ _ => h
def plus (t : Tree) : Nat := t.rec (fun a _ => a) fun _ _ _ _ => 0
def minus (t : Tree) : Nat := t.rec (fun _ b => b) fun _ _ _ _ => 0
def isZero (t : Tree) : Bool := Nat.beq t.plus t.minus

def add (n : Nat) : Tree → Tree → Tree :=
  n.rec (fun s t => leaf (Nat.add s.plus t.plus) (Nat.add s.minus t.minus))
    fun _ add s t => node (add s.low t.low) (add s.high t.high)

def sub (n : Nat) : Tree → Tree → Tree :=
  n.rec (fun s t => leaf (Nat.add s.plus t.minus) (Nat.add s.minus t.plus))
    fun _ sub s t => node (sub s.low t.low) (sub s.high t.high)

def number (t : Tree) : Rat := t.plus - t.minus

/-- The entry at a point. -/
def entry (t : Tree) : Point → Tree
  | [] => t
  | b :: x => (if b then t.high else t.low).entry x

/-- The value at a point of the multilinear polynomial whose coefficients are the entries. -/
def value (t : Tree) : Point → Rat
  | [] => t.number
  | b :: x => t.low.value x + sign b * t.high.value x

theorem isZero_iff (t : Tree) : t.isZero = true ↔ t.number = 0 := by
  have := @Rat.natCast_inj t.plus t.minus
  simp only [isZero, number, Nat.beq_eq]; grind

theorem number_add_sub (s t : Tree) :
    (add 0 s t).number = s.number + t.number ∧ (sub 0 s t).number = s.number - t.number := by
  show ((s.plus + t.plus : Nat) : Rat) - (s.minus + t.minus : Nat) = _ ∧
    ((s.plus + t.minus : Nat) : Rat) - (s.minus + t.plus : Nat) = _
  simp only [number, Rat.natCast_add]; grind

theorem entry_add_sub (x : Point) (s t : Tree) :
    ((add x.length s t).entry x).number = (s.entry x).number + (t.entry x).number ∧
    ((sub x.length s t).entry x).number = (s.entry x).number - (t.entry x).number := by
  induction x generalizing s t with
  | nil => exact number_add_sub s t
  | cons b x ih => cases b; exact ih s.low t.low; exact ih s.high t.high

theorem value_add_sub (x : Point) (s t : Tree) :
    (add x.length s t).value x = s.value x + t.value x ∧
    (sub x.length s t).value x = s.value x - t.value x := by
  induction x generalizing s t with
  | nil => exact number_add_sub s t
  | cons b x ih =>
    show (add x.length s.low t.low).value x + sign b * (add x.length s.high t.high).value x = _ ∧
      (sub x.length s.low t.low).value x + sign b * (sub x.length s.high t.high).value x = _
    have := ih s.low t.low; have := ih s.high t.high
    simp only [value]; grind

end Tree

@[simp] theorem sign_true : (sign true : Rat) = 1 := rfl
@[simp] theorem sign_false : (sign false : Rat) = -1 := rfl

theorem both {a b : Bool} (ha : a = true) (hb : b = true) : (a && b) = true := by simp [ha, hb]

/-! ### From a tree of coefficients to a polynomial -/

/-- Every monomial with a nonzero coefficient has degree below d. -/
def degreeBelow (n : Nat) : Nat → Tree → Bool :=
  n.rec (fun d t => Nat.blt 0 d || t.isZero)
    fun _ below d t => below d t.low && below (Nat.sub d 1) t.high

/-- `test` holds of the polynomial's value at every point. It fixes one variable at a time. -/
def allValues (n : Nat) : Tree → (Point → Tree → Bool) → Bool :=
  n.rec (fun t test => test [] t) fun n all t test =>
    all (.sub n t.low t.high) (fun x => test (false :: x)) &&
    all (.add n t.low t.high) (fun x => test (true :: x))

theorem allValues_split {n t test}
    (low : allValues n (.sub n t.low t.high) (fun x => test (false :: x)) = true)
    (high : allValues n (.add n t.low t.high) (fun x => test (true :: x)) = true) :
    allValues (n + 1) t test = true := both low high

theorem allValues_sound (x : Point) (t : Tree) (test) (h : allValues x.length t test = true) :
    ∃ v, test x v = true ∧ v.number = t.value x := by
  induction x generalizing t test with
  | nil => exact ⟨t, h, rfl⟩
  | cons b x ih =>
    have ⟨low, high⟩ := Bool.and_eq_true_iff.mp h
    have := Tree.value_add_sub x t.low t.high
    cases b
    · have ⟨v, hv, _⟩ := ih _ _ low
      exact ⟨v, hv, by simp only [Tree.value, sign_false]; grind⟩
    · have ⟨v, hv, _⟩ := ih _ _ high
      exact ⟨v, hv, by simp only [Tree.value, sign_true]; grind⟩

@[simp] theorem Poly.eval_nil (x) : Poly.eval [] x = 0 := rfl
@[simp] theorem Poly.eval_cons (t p x) :
    Poly.eval (t :: p) x = t.1 * monomial t.2 x + Poly.eval p x := rfl

theorem Poly.eval_append (p q : Poly) (x) : Poly.eval (p ++ q) x = p.eval x + q.eval x := by
  induction p <;> simp <;> grind

def Poly.times (e : Nat) (p : Poly) : Poly := p.map fun t => (t.1, e :: t.2)

theorem Poly.eval_times (e : Nat) (p : Poly) (b x) :
    (p.times e).eval (b :: x) = (sign b : Rat) ^ e * p.eval x := by
  induction p <;> simp_all [times, monomial] <;> grind

theorem degreeBelow_sound (scale : Rat) (n d : Nat) (t : Tree) (h : degreeBelow n d t = true) :
    ∃ p : Poly, (∀ u ∈ p, u.2.sum < d) ∧ ∀ x, x.length = n → p.eval x = scale * t.value x := by
  induction n generalizing d t with
  | zero =>
    rcases Bool.or_eq_true_iff.mp h with h | h
    · exact ⟨[(scale * t.number, [])], by simpa using h,
        by simp [monomial, Tree.value, Rat.add_zero]⟩
    · exact ⟨[], by simp, by simp [Tree.value, t.isZero_iff.mp h]⟩
  | succ n ih =>
    have ⟨low, high⟩ := Bool.and_eq_true_iff.mp h
    have ⟨p, dp, vp⟩ := ih d _ low
    have ⟨q, dq, vq⟩ := ih (d - 1) _ high
    refine ⟨p.times 0 ++ q.times 1, ?_, fun | b :: x, hx => ?_⟩
    · simp only [Poly.times, List.mem_append, List.mem_map]
      rintro _ (⟨u, hu, rfl⟩ | ⟨u, hu, rfl⟩)
      · simpa using dp u hu
      · have := dq u hu; simp; omega
    · have hx := Nat.succ.inj hx
      simp only [Poly.eval_append, Poly.eval_times, vp x hx, vq x hx, Tree.value]; grind

/-! ### From a tree of weights to a sum that vanishes on polynomials of low degree -/

/-- The sum of g over the n-cube. -/
def total : Nat → (Point → Rat) → Rat
  | 0, g => g []
  | n + 1, g => total n (fun x => g (false :: x)) + total n (fun x => g (true :: x))

theorem total_linear (n : Nat) (a b : Rat) (g h k : Point → Rat)
    (eq : ∀ x, x.length = n → k x = a * g x + b * h x) :
    total n k = a * total n g + b * total n h := by
  induction n generalizing g h k with
  | zero => exact eq [] rfl
  | succ n ih =>
    have half c := ih (fun x => g (c :: x)) (fun x => h (c :: x)) (fun x => k (c :: x))
      fun x hx => eq _ (congrArg _ hx)
    simp only [total, half]; grind

theorem total_mono (n : Nat) (g h : Point → Rat) (le : ∀ x, x.length = n → g x ≤ h x) :
    total n g ≤ total n h ∧ ∀ x, x.length = n → g x < h x → total n g < total n h := by
  induction n generalizing g h with
  | zero => exact ⟨le [] rfl, fun | [], _, lt => lt⟩
  | succ n ih =>
    have half c := ih (fun x => g (c :: x)) (fun x => h (c :: x)) fun x hx => le _ (congrArg _ hx)
    have := (half false).1; have := (half true).1
    refine ⟨by simp only [total]; grind, fun | c :: x, hx, lt => ?_⟩
    have := (half c).2 x (Nat.succ.inj hx) lt
    cases c <;> simp only [total] <;> grind

theorem total_zero (n : Nat) : total n (fun _ => 0) = 0 := by
  induction n <;> simp_all [total, Rat.add_zero]

/-- The weights are orthogonal to every monomial of degree below d. -/
def orthogonal (n : Nat) : Nat → Tree → Bool :=
  n.rec (fun d t => Nat.beq d 0 || t.isZero) fun n orthogonal d t =>
    Nat.beq d 0 ||
      (orthogonal d (.add n t.high t.low) && orthogonal (Nat.sub d 1) (.sub n t.high t.low))

theorem orthogonal_split {n d t} (even : orthogonal n d (.add n t.high t.low) = true)
    (odd : orthogonal n (Nat.sub d 1) (.sub n t.high t.low) = true) :
    orthogonal (n + 1) d t = true := Bool.or_eq_true_iff.mpr (.inr (both even odd))

theorem sign_pow (e : Nat) :
    (1 : Rat) ^ e = 1 ∧ ((-1 : Rat) ^ e = 1 ∨ 0 < e ∧ (-1 : Rat) ^ e = -1) := by
  induction e <;> grind

theorem monomial_cons (es : List Nat) (b x) :
    monomial es (b :: x) = (sign b : Rat) ^ es.headD 0 * monomial es.tail x := by
  cases es <;> simp [monomial]

theorem orthogonal_monomial (n d : Nat) (t : Tree) (h : orthogonal n d t = true) (es : List Nat)
    (small : es.sum < d) : total n (fun x => (t.entry x).number * monomial es x) = 0 := by
  have positive : ¬ Nat.beq d 0 = true := by simp; omega
  induction n generalizing d t es with
  | zero =>
    simp [total, Tree.entry, t.isZero_iff.mp ((Bool.or_eq_true_iff.mp h).resolve_left positive)]
  | succ n ih =>
    have ⟨even, odd⟩ := Bool.and_eq_true_iff.mp ((Bool.or_eq_true_iff.mp h).resolve_left positive)
    have : es.sum = es.headD 0 + es.tail.sum := by cases es <;> simp
    have join (u : Tree) := total_linear n 1 1
      (fun x => (t.entry (false :: x)).number * monomial es (false :: x))
      (fun x => (t.entry (true :: x)).number * monomial es (true :: x))
      (fun x => (u.entry x).number * monomial es.tail x)
    simp only [Rat.one_mul] at join
    have ⟨one, cases⟩ := sign_pow (es.headD 0)
    rcases cases with power | ⟨_, power⟩
    case' inl => refine (join _ ?_).symm.trans (ih d _ even es.tail (by omega) positive)
    case' inr =>
      refine (join _ ?_).symm.trans (ih (d - 1) _ odd es.tail (by omega) (by simp; omega))
    all_goals
      rintro x rfl
      have := Tree.entry_add_sub x t.high t.low
      simp only [monomial_cons, sign_true, sign_false, one, power, Tree.entry]; grind

theorem orthogonal_sound {n d e : Nat} {t : Tree} (h : orthogonal n d t = true) (small : e < d)
    (p : Poly) (degree : p.DegreeAtMost e) :
    total n (fun x => (t.entry x).number * p.eval x) = 0 := by
  induction p with
  | nil => simpa using total_zero n
  | cons u p ih =>
    have ⟨first, rest⟩ := List.forall_mem_cons.mp degree
    rw [total_linear n u.1 1 (fun x => (t.entry x).number * monomial u.2 x)
      (fun x => (t.entry x).number * Poly.eval p x) _ (by intros; simp; grind),
      ih rest, orthogonal_monomial n d t h u.2 (by omega)]
    grind

/-- `test` holds of the entry at every point. -/
def allEntries (n : Nat) : Tree → (Point → Tree → Bool) → Bool :=
  n.rec (fun t test => test [] t) fun _ all t test =>
    all t.low (fun x => test (false :: x)) && all t.high (fun x => test (true :: x))

theorem allEntries_split {n t test}
    (low : allEntries n t.low (fun x => test (false :: x)) = true)
    (high : allEntries n t.high (fun x => test (true :: x)) = true) :
    allEntries (n + 1) t test = true := both low high

theorem allEntries_sound (x : Point) (t : Tree) (test) (h : allEntries x.length t test = true) :
    test x (t.entry x) = true := by
  induction x generalizing t test with
  | nil => exact h
  | cons b x ih =>
    have ⟨low, high⟩ := Bool.and_eq_true_iff.mp h
    cases b; exact ih _ _ low; exact ih _ _ high
