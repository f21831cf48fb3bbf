/-! ### The two bounds on approximate degree, for the error a / b -/

/-- The least and the greatest value allowed, before the error. -/
def least (value : Option Bool) : Int := value.rec (-1) sign
def greatest (value : Option Bool) : Int := value.rec 1 sign

theorem near_iff (ε y : Rat) (v) : Near ε y v ↔ least v - ε ≤ y ∧ y ≤ greatest v + ε := by
  cases v <;> exact Iff.rfl

def Tree.integer (t : Tree) : Int := Int.subNatNat t.plus t.minus

theorem Tree.cast_integer (t : Tree) : (t.integer : Rat) = t.number := by
  simp [integer, number, Int.subNatNat_eq_coe, Rat.intCast_natCast]

/-- value / q is near f at x. -/
def approximates (a b q : Int) (f : Point → Option Bool) (x : Point) (value : Tree) : Bool :=
  decide (q * (b * least (f x) - a) ≤ b * value.integer) &&
  decide (b * value.integer ≤ q * (b * greatest (f x) + a))

theorem upper_bound {n d : Nat} {f} {ε : Rat} (a b q : Int) (t : Tree)
    (numbers : 0 < (b : Rat) ∧ 0 < (q : Rat) ∧ ε * b = a)
    (degree : degreeBelow n (d + 1) t = true)
    (near : allValues n t (approximates a b q f) = true) : ApproximateDegreeAtMost ε n f d := by
  have ⟨hb, hq, error⟩ := numbers
  have ⟨p, small, values⟩ := degreeBelow_sound (1 / q) n _ t degree
  refine ⟨p, fun u hu => Nat.le_of_lt_succ (small u hu), ?_⟩
  rintro x rfl
  have ⟨v, test, same⟩ := allValues_sound x t _ near
  have scaled : v.number = q * p.eval x := by rw [values x rfl, same]; grind
  simp only [approximates, Bool.and_eq_true, decide_eq_true_eq, ← Rat.intCast_le_intCast,
    Rat.intCast_mul, Rat.intCast_sub, Rat.intCast_add, Tree.cast_integer, scaled, ← error] at test
  rw [near_iff]
  constructor <;> refine Rat.le_of_mul_le_mul_left ?_ (Rat.mul_pos hb hq) <;> grind

/-- b times the least that weight * y can be, for y near f at x. -/
def guarantee (a b : Int) (f : Point → Option Bool) (x : Point) (weight : Tree) : Int :=
  bif weight.isZero then 0
  else weight.integer * if 0 ≤ weight.integer then b * least (f x) - a else b * greatest (f x) + a

def sumEntries (n : Nat) : Tree → (Point → Tree → Int) → Int :=
  n.rec (fun t g => g [] t) fun _ sum t g =>
    Int.add (sum t.low fun x => g (false :: x)) (sum t.high fun x => g (true :: x))

theorem sumEntries_eq (n : Nat) (t : Tree) (g) :
    (sumEntries n t g : Rat) = total n fun x => g x (t.entry x) := by
  induction n generalizing t g with
  | zero => rfl
  | succ n ih =>
    refine (Rat.intCast_add (sumEntries n _ _) (sumEntries n _ _)).trans ?_
    rw [ih, ih]; rfl

/-- Duality: the weighted sum of an approximating polynomial would be both positive and 0. -/
theorem lower_bound {n d : Nat} {f} {ε : Rat} (a b : Int) (t : Tree)
    (numbers : 0 < (b : Rat) ∧ ε * b = a) (positive : 0 < sumEntries n t (guarantee a b f))
    (vanishes : orthogonal n d t = true) : ApproximateDegreeAtLeast ε n f d := by
  rintro e small ⟨p, degree, near⟩
  have ⟨hb, error⟩ := numbers
  have bound := (total_mono n (fun x => guarantee a b f x (t.entry x))
    (fun x => b * ((t.entry x).number * p.eval x)) fun x hx => by
      have ⟨above, below⟩ := (near_iff ..).mp (near x hx)
      have above := Rat.mul_le_mul_of_nonneg_left above (Rat.le_of_lt hb)
      have below := Rat.mul_le_mul_of_nonneg_left below (Rat.le_of_lt hb)
      generalize t.entry x = w
      cases h : w.isZero
      · simp only [guarantee, h, cond_false, ← Rat.intCast_le_intCast, Tree.cast_integer]
        split <;>
          simp only [Rat.intCast_mul, Rat.intCast_sub, Rat.intCast_add, Tree.cast_integer, ← error]
        · have := Rat.mul_le_mul_of_nonneg_left above (c := w.number) (by assumption); grind
        · have := Rat.mul_le_mul_of_nonneg_left below (c := -w.number) (by grind); grind
      · simp [guarantee, h, w.isZero_iff.mp h]).1
  have positive := Rat.intCast_pos.mpr positive
  rw [← sumEntries_eq, total_linear n b 0 (fun x => (t.entry x).number * p.eval x) (fun _ => 0) _
    (by grind), orthogonal_sound vanishes small p degree] at bound
  grind
